import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { isStopped } from "@/lib/rules/decision/types";

/** What a period is to its alert, and how bad that is. A worse stop is news even where an alert is open already. */
export const SEVERITY = { resuming: 0, running: 0, missed: 1, failed: 2, wrote: 3, double_start: 3 };

export type Phase = keyof typeof SEVERITY;

export function isStop(phase: Phase | null): boolean {
  return phase === "missed" || phase === "failed" || phase === "wrote";
}

/** Null where there is nothing to follow. A refused start is no run, so it is no double start either. */
export function phaseOf({ verdict, counted }: PeriodJudgement, mayHaveWritten: boolean): Phase | null {
  const { state } = verdict;
  if (isStopped(state)) return mayHaveWritten ? "wrote" : state === "not_started" ? "missed" : "failed";
  if (state === "resuming") return "resuming";
  if (state !== "running") return null;
  return counted.filter((run) => run.verdict.state === "running").length > 1 ? "double_start" : "running";
}
