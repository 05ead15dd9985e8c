import { mustGet } from "@/lib/base/collections";
import { actsOf } from "./acts";
import { hasEffect } from "./judge-run";
import { carriedOutOrders } from "./judge-runs";
import { namesIn } from "./run-stages";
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
  if (facts.orders.length === 0) return [];
  const waiting = new Set(runs.filter((run) => run.replaced));
  const stored = new Map(facts.runs.map((run) => [run.runId, run]));
  let writes: EarlierWrite[] = [];
  let stages = facts.job.stages;
  for (const order of carriedOutOrders(facts)) {
    const seen = order.stages ?? facts.job.stages;
    writes = renamed(writes, stages, seen);
    stages = seen;
    const marks = new Map(order.replaces);
    for (const run of waiting) {
      const { fold, stages: own = facts.job.stages } = mustGet(stored, run.runId);
      if (fold.lastSequence > (marks.get(run.runId) ?? -1)) continue;
      waiting.delete(run);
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
