import { expect, test } from "vitest";
import { batchCrashTest } from "../batch-crash/batch-crash-test";
import { planBatch, type BatchPlan, type RunPlan } from "../batch-crash/plan";
import { killsOf } from "../batch-crash/report";

const list = Array.from({ length: 40 }, (_, at) => `item-${at + 1}`);
const undisturbed: RunPlan = { list, changes: [], refusals: [], steps: [], journal: "not flushed" };

/** The run goes on with no server, beyond its reservation, and its host is then lost. The resume's list is reversed. */
const lostHost = (name: string): BatchPlan => ({
  name,
  way: "each",
  form: "wrapped",
  runs: [
    {
      ...undisturbed,
      steps: [
        { point: "after item-2", victim: "server" },
        { point: "after item-30", victim: "runner and children" },
      ],
      journal: "deleted",
    },
    { ...undisturbed, list: list.toReversed(), changes: ["reordered"] },
  ],
});

// `npm run crash:batches` plays all of the seed's batches.
test("killed batches end with each item sent once, unless the answers are false", { timeout: 300_000 }, async () => {
  const seeded = Array.from({ length: 100 }, (_, at) => planBatch("1", at + 1)).filter(({ runs }) => runs.length === 3);
  const sample = ["each", "each --jobs 4", "Node", "Python"].map((way) => seeded.find((plan) => plan.way === way)!);
  const { outcomes } = await batchCrashTest({
    batches: [
      { plan: lostHost("no"), habit: "always-no" },
      { plan: lostHost("yes"), habit: "always-yes" },
      ...[lostHost("truth"), ...sample].map((plan) => ({ plan, habit: "truthful" as const })),
    ],
  });

  const [alwaysNo, alwaysYes, ...truthful] = outcomes;
  for (const outcome of truthful) {
    expect(outcome.flaws, outcome.story.join("\n")).toEqual([]);
    expect(killsOf(outcome)).toBeGreaterThan(0);
  }
  expect(truthful[0]).toMatchObject({
    sent: 40,
    runs: [{ look: { wentBeyond: true, restInDoubt: true } }, { isResume: true }],
    plain: {
      "run it again": { twice: { length: 30 }, missed: [] },
      "saved cursor": { twice: { length: 11 }, missed: { length: 10 } },
    },
  });
  expect(alwaysNo!.flaws).toContainEqual(expect.stringMatching(/^sent twice: /));
  expect(alwaysYes!.flaws).toContainEqual(expect.stringMatching(/^missed: /));
});
