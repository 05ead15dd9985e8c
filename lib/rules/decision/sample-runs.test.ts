import fc from "fast-check";
import { expect, test } from "vitest";
import { fuzz } from "@/lib/base/testing/fuzz";
import { knownWrites } from "./acts";
import { foldRecords } from "./fold";
import { nextLookAt } from "./freshness";
import { isHarmless, judgePeriod, mayHaveWritten } from "./judge-period";
import { judgeRuns, runMarks } from "./judge-runs";
import { leaseLoss, leaseRefusal } from "./lease";
import type { Report } from "./report";
import { sampleRuns } from "./sample-runs";
import { DEFAULT_STAGES, isWriting, type Stage } from "./stages";
import { VARIED_REPORTS } from "./testing/varied-reports";
import type { OrderFacts, PeriodFacts } from "./types";
import { readiness } from "./upstream";

const NOW = 1_000_000;
const iso = (seconds: number) => new Date(seconds * 1000).toISOString();
const SAFE = DEFAULT_STAGES.map((stage): Stage => (isWriting(stage) ? { ...stage, repeatSafe: "same_result" } : stage));

const plain = <Value>(values: fc.Arbitrary<Value>) => fc.noBias(values);
const record = fc.record({ pick: plain(fc.nat(11)), heard: plain(fc.nat(1000)) });
const periods = fc.record({
  palette: fc.array(plain(fc.constantFrom(...VARIED_REPORTS)), { minLength: 1, maxLength: 4 }),
  runs: fc.array(
    fc.record({ began: plain(fc.nat(1000)), first: record, later: fc.option(record, { freq: 2 }), opens: fc.nat(7) }),
    { minLength: 8, maxLength: 24 },
  ),
  job: fc.record({
    stages: fc.constantFrom(DEFAULT_STAGES, SAFE),
    catchUp: fc.constantFrom("each" as const, "latest" as const),
    silenceSeconds: fc.constantFrom(100, 2000),
    maxDurationSeconds: fc.constantFrom(300, 2000),
  }),
  /** How many of the runs had begun when it was resumed, and when it was closed. */
  resumedAfter: fc.option(plain(fc.nat(7)), { freq: 2 }),
  closedAfter: fc.option(plain(fc.nat(24)), { freq: 2 }),
  needs: fc.option(
    fc.record({ standing: fc.constantFrom("done" as const, "stopped" as const), readyAt: fc.nat(NOW) }),
    {
      freq: 2,
    },
  ),
});

type Drawn = typeof periods extends fc.Arbitrary<infer Value> ? Value : never;

function factsOf({ palette, runs, job, resumedAfter, closedAfter, needs }: Drawn): PeriodFacts {
  const runsWith = (count: number, laterToo: boolean) =>
    runs.slice(0, count).map(({ began, first, later }, index) => {
      const arrivals = [first, ...(later && laterToo ? [later] : [])].map(({ pick, heard }, at) => {
        const report: Report = { ...palette[pick % palette.length], startedAt: iso(began) };
        return { report, receivedAt: heard * 1000, sequence: at + 1 };
      });
      const fold = foldRecords(arrivals);
      return { runId: `run-${index}`, fold, stages: fold.details.stages?.value ?? job.stages };
    });
  const caps = { resumes: null, durationSeconds: null, costUsd: null };
  const facts: PeriodFacts = {
    job: { ...job, graceSeconds: 60, answerTtlSeconds: 60, waitSeconds: 500, caps, needsApproval: false, checks: [] },
    period: "all-day",
    version: 1,
    dueAt: null,
    pausedAtSlot: false,
    runs: runsWith(runs.length, true),
    orders: [],
    acts: [],
    upstream: needs ? [{ job: "before", period: "all-day", ...needs }] : undefined,
  };
  if (resumedAfter !== null) {
    const replaces = runMarks({ runs: runsWith(resumedAfter, false) });
    const inherits = { input: {}, artifact: {}, effects: [] };
    const order = {
      id: "order",
      status: "finished",
      fromStage: "save",
      run: ["save", "notify"],
      runId: `run-${resumedAfter}`,
    };
    facts.orders.push({ ...order, version: 0, issuedAt: 0, inherits, replaces } as unknown as OrderFacts);
  }
  if (closedAfter !== null) {
    const then = { ...facts, runs: runsWith(closedAfter, closedAfter % 2 === 0) };
    const known = { marks: runMarks(then), writes: knownWrites(judgeRuns(then, NOW)) };
    facts.acts.push({
      kind: "closure",
      as: "skipped",
      reason: "",
      ...known,
      at: 0,
      version: 1,
      by: { id: "", name: "" },
    });
  }
  return facts;
}

function conclusions(facts: PeriodFacts, openIds: string[]) {
  const judgement = judgePeriod(facts, NOW);
  const { verdict, deciding, closure, earlierWrites, runs, counted } = judgement;
  return {
    verdict,
    deciding: deciding?.runId,
    closure,
    earlierWrites: new Set(earlierWrites.map((write) => JSON.stringify(write))),
    effects: new Set(counted.flatMap(({ effects }) => effects.map(({ stage, state }) => `${stage} ${state}`))),
    first: runs.find(({ status }) => status !== "refused")?.runId,
    firstDropped: runs.find(({ refusal }) => refusal?.dropped)?.runId,
    lastHeard: Math.max(...counted.map(({ heardAt }) => heardAt)),
    runsTwice: counted.filter((run) => run.verdict.state === "running").length > 1,
    mayHaveWritten: mayHaveWritten(judgement),
    harmless: isHarmless(facts, judgement),
    nextLookAt: nextLookAt(facts, judgement, NOW),
    refusal: leaseRefusal(facts, judgement),
    losses: openIds.map((runId) => leaseLoss(facts, judgement, runId)),
    readiness: readiness(judgement, { cameInOrder: true, endIsUnknown: false }),
  };
}

test("the samples of some runs, with any others, give what all the runs give", () => {
  let leftOut = 0;
  fuzz(
    periods,
    (drawn) => {
      const facts = factsOf(drawn);
      const openIds = drawn.runs.flatMap(({ opens }, at) =>
        opens === 7 || at === drawn.resumedAfter ? `run-${at}` : [],
      );
      const resting = judgeRuns(facts, NOW).filter(({ runId }) => !openIds.includes(runId));
      const kept = [...openIds, ...[...sampleRuns(facts, resting)].map(({ runId }) => runId)];
      const runs = facts.runs.filter(({ runId }) => kept.includes(runId));
      leftOut += facts.runs.length - runs.length;
      expect(conclusions({ ...facts, runs }, openIds)).toEqual(conclusions(facts, openIds));
    },
    2000,
  );
  expect(leftOut).toBeGreaterThan(1000);
});
