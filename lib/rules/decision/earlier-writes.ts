import { actsOf } from "./acts";
import { hasEffect } from "./judge-run";
import { carriedOutOrders } from "./judge-runs";
import { namesIn, stagesOfRun } from "./run-stages";
import type { Stage } from "./stages";
import type { JudgedRun, PeriodFacts } from "./types";

/** What a run wrote, or may have written, before a resume took its place. */
export interface EarlierWrite {
  stage: string;
  /** The destination confirmed an operation of it. */
  confirmed: boolean;
}

function renamed(writes: EarlierWrite[], from: Stage[], to: Stage[]): EarlierWrite[] {
  return writes.flatMap((write) => namesIn(to, from, write.stage).map((stage) => ({ ...write, stage })));
}

/**
 * Goes through the resumes in turn. A write stays until a person answers that it is not there. A lead's leave to repeat
 * a stage says the opposite, whatever the answer was.
 */
export function earlierWrites(facts: PeriodFacts, runs: JudgedRun[]): EarlierWrite[] {
  const waiting = new Set(runs.filter((run) => run.replaced));
  let writes: EarlierWrite[] = [];
  let stages = facts.job.stages;
  for (const order of carriedOutOrders(facts)) {
    const seen = order.stages ?? facts.job.stages;
    writes = renamed(writes, stages, seen);
    stages = seen;
    for (const run of waiting) {
      if (!order.replaces.some(([runId, mark]) => runId === run.runId && mark >= lastSequence(facts, runId))) continue;
      waiting.delete(run);
      const own = stagesOfRun(facts, run.runId);
      const wrote = own
        .filter(({ name }) => run.mayHaveWritten.includes(name))
        .map(({ name }) => ({ stage: name, confirmed: hasEffect(run, name, "confirmed") }));
      writes.push(...renamed(wrote, own, seen));
    }
    const acts = facts.acts.filter(({ version }) => version === order.version);
    const repeated = actsOf(acts, "repeat").map(({ stage }) => stage);
    const answers = new Map(actsOf(acts, "answer").map(({ item, answer }) => [item, answer]));
    writes = [
      ...writes.filter(({ stage }) => repeated.includes(stage) || answers.get(`done:${stage}`) !== "no"),
      ...repeated.map((stage) => ({ stage, confirmed: false })),
    ];
  }
  return renamed(writes, stages, facts.job.stages);
}

function lastSequence({ runs }: PeriodFacts, runId: string): number {
  return runs.find((run) => run.runId === runId)?.fold.lastSequence ?? 0;
}
