import { isReopened } from "@/lib/rules/decision/acts";
import { mayHaveWritten, type PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { isStopped } from "@/lib/rules/decision/types";
import type { Period } from "./period";

// What a stop means to its job's other periods. The marks let a start or a success find such stops among any number.

/** An overdue run still has a heartbeat. A silent one holds only its own period, or one dead host would stop the job for good. */
export function hasLiveRun({ counted }: PeriodJudgement): boolean {
  return counted.some((run) => ["running", "overdue"].includes(run.verdict.reason) && run.leftRunning === 0);
}

export function hasEffectInDoubt({ verdict, counted }: PeriodJudgement): boolean {
  return verdict.state !== "running" && counted.some((run) => run.effects.some(({ state }) => state === "unknown"));
}

/** For what other starts may have to wait. One with a run may have an effect in doubt too. */
export function holdsOf(judgement: PeriodJudgement): "run" | "effect" | null {
  if (!isStopped(judgement.verdict.state) || !mayHaveWritten(judgement)) return null;
  return hasLiveRun(judgement) ? "run" : hasEffectInDoubt(judgement) ? "effect" : null;
}

function isCoverable(
  { job, row, runs, orders, acts }: Period,
  { verdict }: PeriodJudgement,
  harmless: boolean,
): boolean {
  if (job.definition.catchUp !== "latest" || row.requested) return false;
  // Whether it ran before a restore or not, a later run covers it.
  const isForgottenSlot = verdict.reason === "restored" && runs.length === 0 && orders.length === 0;
  // A period that a person reopened is theirs to close. The same success would close it again at once.
  return (harmless || isForgottenSlot) && !isReopened(acts);
}

/** Null for every other period, which keeps it out of their indexes. */
export function stopMarks(
  period: Period,
  judgement: PeriodJudgement,
  harmless: boolean,
): { holds: string | null; coverable: true | null } {
  return { holds: holdsOf(judgement), coverable: isCoverable(period, judgement, harmless) || null };
}
