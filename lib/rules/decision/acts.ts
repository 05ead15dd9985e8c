import { isLive, type Act, type JudgedRun, type PeriodFacts, type OrderStatus } from "./types";

export type ActOf<Kind extends Act["kind"]> = Extract<Act, { kind: Kind }>;

export function actsOf<Kind extends Act["kind"]>(acts: readonly Act[], ...kinds: Kind[]): ActOf<Kind>[] {
  return acts.filter((act): act is ActOf<Kind> => (kinds as string[]).includes(act.kind));
}

/** Each write that the runs tell of, as text, so that a closure can keep what was known when it was made. */
export function knownWrites(runs: JudgedRun[]): string[] {
  return runs.flatMap(({ runId, mayHaveWritten, finished, effects }) =>
    [
      ...mayHaveWritten.map((stage) => [stage, finished.includes(stage) ? "finished" : "maybe"]),
      ...effects.filter(({ state }) => state !== "not_done").map(({ stage, key, state }) => [stage, state, key]),
    ].map((write) => JSON.stringify([runId, ...write])),
  );
}

/** Whether a person has reopened the period, and nobody has closed it since. */
export function isReopened(acts: readonly Act[]): boolean {
  return actsOf(acts, "closure", "reopening").at(-1)?.kind === "reopening";
}

/** The closures that keep a plain start out. An undone skip does not, but whoever closed it as done may have done the work. */
export function bindingClosures(acts: readonly Act[]): ActOf<"closure">[] {
  const turns = actsOf(acts, "closure", "reopening");
  const undone = (closure: ActOf<"closure">): boolean =>
    (closure.as === "skipped" || closure.as === "superseded") &&
    turns[turns.indexOf(closure) + 1]?.kind === "reopening";
  return actsOf(turns, "closure").filter((closure) => !undone(closure));
}

/** The last closure, unless it was undone, or a record has since told of a live run or of a write that was not known. */
export function standingClosure(facts: PeriodFacts, runs: JudgedRun[]): ActOf<"closure"> | null {
  const closure = actsOf(facts.acts, "closure").at(-1);
  if (!closure || isReopened(facts.acts)) return null;
  const marks = new Map(closure.marks);
  const known = new Set(closure.writes);
  const judged = new Map(runs.map((run) => [run.runId, run]));
  const overtaken = facts.runs.some(({ runId, fold }) => {
    const mark = marks.get(runId) ?? 0;
    const run = judged.get(runId);
    if (!run || run.status === "refused" || fold.lastSequence <= mark) return false;
    return (
      fold.lastRunningSequence > mark ||
      run.status === "running" ||
      knownWrites([run]).some((write) => !known.has(write))
    );
  });
  return overtaken ? null : closure;
}

export type VoidCause =
  | "new_facts"
  | "resume_cancelled"
  | "resume_expired"
  | "resume_ran"
  | "resume_unknown"
  | "dispute"
  | "restore"
  | "reopening";

const CAUSE_OF_ENDING: Partial<Record<OrderStatus, VoidCause>> = {
  cancelled: "resume_cancelled",
  expired: "resume_expired",
  finished: "resume_ran",
  unknown: "resume_unknown",
};

/** What has voided the latest of the answers that are void. It is new facts only where no act and no resume accounts for it. */
export function voidCause({ acts, orders, version }: PeriodFacts): VoidCause | null {
  const answered = actsOf(acts, "answer", "items").findLast((answer) => answer.version !== version);
  if (!answered) return null;
  const events = [
    ...orders
      .filter((order) => !isLive(order))
      .map((order) => ({ version: order.version, cause: CAUSE_OF_ENDING[order.status] })),
    ...actsOf(acts, "dispute", "restore", "reopening").map((act) => ({ version: act.version, cause: act.kind })),
  ];
  const since = events.filter((event) => event.version >= answered.version).sort((a, b) => a.version - b.version);
  return since.at(-1)?.cause ?? "new_facts";
}
