// A verdict asks of its runs only whether there is one, or more than one, of some sort, and which of them comes first or
// last. So a few runs of each sort can stand for thousands. A rule that reads more of a run has to add it to `sortOf`.
import { groupBy, mustGet } from "@/lib/base/collections";
import { actsOf } from "./acts";
import type { JudgedRun, PeriodFacts } from "./types";

type RunFacts = PeriodFacts["runs"][number];

/** A run with news since a closure or a resume is a sort of its own, because that news is held against what was known. */
function sinceMarks({ runId, fold }: RunFacts, marks: Map<string, number>): string | boolean {
  const mark = marks.get(runId);
  return mark !== undefined && (fold.lastSequence <= mark || runId);
}

function sortOf(run: JudgedRun, stored: RunFacts, marks: Map<string, number>[]): string {
  const { fold, stages } = stored;
  const { refusal } = run;
  return JSON.stringify([
    [run.status, run.verdict.reason, run.finished, run.mayHaveWritten, !!run.input.rows, run.leftRunning > 0],
    [...new Set(run.effects.map(({ stage, state }) => `${stage} ${state}`))],
    refusal && [refusal.cause, !!refusal.dropped, !!refusal.waits],
    [!!fold.seen, fold.lastRunningSequence > 0, fold.workedUntil === undefined],
    [stages, run.notNeeded, run.stageStates],
    marks.map((each) => sinceMarks(stored, each)),
  ]);
}

/**
 * Of `runs`, which are oldest first and carry out no order, those that give the period the same verdict as all of them
 * would, whatever other runs it has or gets. That holds while none of them changes, by a record or by time.
 */
export function sampleRuns(facts: PeriodFacts, runs: JudgedRun[]): Set<JudgedRun> {
  const stored = new Map(facts.runs.map((run) => [run.runId, run]));
  const marks = [
    ...actsOf(facts.acts, "closure")
      .slice(-1)
      .map((closure) => new Map(closure.marks)),
    ...facts.orders.filter(({ runId }) => runId !== null).map(({ replaces }) => new Map(replaces)),
  ];
  const sorts = groupBy(runs, (run) => sortOf(run, mustGet(stored, run.runId), marks));
  return new Set(
    [...sorts.values()].flatMap((alike) => [
      ...alike.slice(0, 1),
      ...alike.slice(-1),
      alike.reduce((kept, run) => (run.heardAt < kept.heardAt ? run : kept)),
      alike.reduce((kept, run) => (run.heardAt >= kept.heardAt ? run : kept)),
    ]),
  );
}
