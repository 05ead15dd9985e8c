import fc from "fast-check";
import { expect, test } from "vitest";
import { STAGE_KINDS, type Stage, isWriting } from "./stages";
import { Ledger, NOW } from "./testing/ledger";
import { Destinations, type Pick, simulateRun } from "./testing/simulated-job";
import type { Answer } from "./types";

const jobs = fc
  .array(fc.tuple(fc.constantFrom(...STAGE_KINDS), fc.nat(3)), { minLength: 1, maxLength: 6 })
  .map((stages) =>
    stages.map(([kind, dice], index): Stage => {
      const stage = { name: `s${index}`, kind };
      return dice === 0 && isWriting(stage) ? { ...stage, repeatSafe: "same_result" } : stage;
    }),
  );
const dice = fc.infiniteStream(fc.noBias(fc.nat())).map(
  (stream): Pick =>
    (below) =>
      stream.next().value % below,
);

/** Plays one period to its end, with someone who answers as `look` does. */
function playPeriod(stages: Stage[], pick: Pick, look: (world: Destinations, stage: Stage) => Answer) {
  const ledger = new Ledger({ stages, caps: { resumes: null, durationSeconds: null, costUsd: null } }, { dueAt: NOW });
  const world = new Destinations();
  const secondWrites: string[] = [];
  if (pick(10) > 0) simulateRun(ledger, world, "scheduled", 0, pick);

  for (let round = 0; round < 12; round += 1) {
    // Someone reruns the whole job behind our back. That may write twice, but must not mislead what follows.
    if (pick(8) === 0) simulateRun(ledger, world, `rerun-${round}`, 0, pick);
    ledger.wait(4000);
    for (let open; (open = ledger.decision.checklist.items.find(({ answer }) => answer === null));) {
      const stage = stages.find(({ name }) => open!.item === `done:${name}`);
      ledger.answer({ [open.item]: stage ? look(world, stage) : "yes" });
    }
    const { gate, verdict } = ledger.decision;
    if (gate.action !== "resume") {
      const ending = gate.action === "none" ? verdict.state : gate.action;
      const missing = stages.filter((stage) => isWriting(stage) && !world.has(stage.name)).map(({ name }) => name);
      return { ending, secondWrites, missing, resumes: round };
    }
    const fromStage = gate.startOptions[pick(gate.startOptions.length)]!;
    ledger.order(fromStage).claim();
    if (pick(8) === 0) continue;
    ledger.start(`resume-${round}`);
    secondWrites.push(
      ...simulateRun(
        ledger,
        world,
        `resume-${round}`,
        stages.findIndex(({ name }) => name === fromStage),
        pick,
      ),
    );
  }
  return { ending: "unfinished", secondWrites, missing: [], resumes: 12 };
}

function holds(look: Parameters<typeof playPeriod>[2], numRuns: number, seen: string[] = []) {
  const property = fc.property(jobs, dice, (stages, pick) => {
    const { ending, secondWrites, missing, resumes } = playPeriod(stages, pick, look);
    seen.push(resumes > 0 ? `${ending} after a resume` : ending);
    expect(secondWrites).toEqual([]);
    if (ending === "ok" || ending === "close") expect(missing).toEqual([]);
  });
  fc.assert(property, { seed: 20261002, numRuns, endOnFailure: true });
}

test("truthful answers never lead to a second write, or to done with work missing", () => {
  const seen: string[] = [];
  holds((world, stage) => world.look(stage), Number(process.env.HISTORIES ?? 4000), seen);
  // A gate that always handed off would be safe too, and useless.
  const share = (ending: string) => seen.filter((each) => each.startsWith(ending)).length / seen.length;
  expect(share("ok after a resume")).toBeGreaterThan(0.3);
  expect(share("close")).toBeGreaterThan(0.1);
  expect(share("hand_off")).toBeGreaterThan(0);
  expect(share("hand_off")).toBeLessThan(0.2);
  expect(share("locked")).toBe(0);
});

test.each(["yes", "no"] as const)("the simulation catches someone who always answers %s", (answer) => {
  expect(() => holds(() => answer, 500)).toThrow(/Property failed/);
});
