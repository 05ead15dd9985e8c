import { type ActOf, actsOf } from "./acts";
import type { JudgedRun, PeriodFacts } from "./types";

/** Each write that the runs tell of, as text, so that a closure can keep what was known when it was made. */
export function knownWrites(runs: JudgedRun[]): string[] {
  return runs.flatMap(({ runId, mayHaveWritten, finished, effects }) =>
    [
      ...mayHaveWritten.map((stage) => [stage, finished.includes(stage) ? "finished" : "maybe"]),
      ...effects.filter(({ state }) => state !== "not_done").map(({ stage, key, state }) => [stage, state, key]),
    ].map((write) => JSON.stringify([runId, ...write])),
  );
}

/** The last closure, unless a record has since told of a live run or of a write that the person did not know of. */
export function standingClosure(facts: PeriodFacts, runs: JudgedRun[]): ActOf<"closure"> | null {
  const closure = actsOf(facts.acts, "closure").at(-1);
  if (!closure) return null;
  const marks = new Map(closure.marks);
  const known = new Set(closure.writes);
  const reopened = facts.runs.some(({ runId, fold }) => {
    const mark = marks.get(runId) ?? 0;
    const run = runs.find((each) => each.runId === runId);
    if (!run || run.status === "refused" || fold.lastSequence <= mark) return false;
    return (
      fold.lastRunningSequence > mark ||
      run.status === "running" ||
      knownWrites([run]).some((write) => !known.has(write))
    );
  });
  return reopened ? null : closure;
}
