import type { Job } from "@/lib/core/jobs/job";
import { SYSTEM } from "@/lib/platform/access/actor";
import type { Restore } from "@/lib/platform/database/driver";
import { actsOf } from "@/lib/rules/decision/acts";
import { isCron } from "@/lib/rules/schedule/types";
import { addAct } from "./add-act";
import type { Period } from "./period";

export function markForgotten(period: Period, { backupAt }: Restore, now: Date): void {
  addAct(period, SYSTEM, { kind: "restore", backupAt: backupAt.toISOString() }, now);
}

/** The restore that may have wiped out the run for a slot which is only now being passed. */
export function restoreOver(restores: Restore[], job: Job, slot: number): Restore | undefined {
  const { schedule } = job.definition;
  // A source tells of its runs again.
  if (job.sourceId || !schedule) return undefined;
  // An interval's slot is counted from the last sign of life, and a later one may be among the forgotten.
  const from = isCron(schedule) ? slot : slot - schedule.everySeconds * 1000;
  return restores.findLast(
    ({ backupAt, restoredAt }) =>
      from <= restoredAt.getTime() && (job.createdAt <= backupAt || slot > backupAt.getTime()),
  );
}

/** Whether the period has been put in doubt for this restore. An earlier restore of the same backup does not count. */
export function isMarkedFor({ acts }: Period, { backupAt, restoredAt }: Restore): boolean {
  return actsOf(acts, "restore").some(
    (act) => act.backupAt === backupAt.toISOString() && act.at >= restoredAt.getTime(),
  );
}
