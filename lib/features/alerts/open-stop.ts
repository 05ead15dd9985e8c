import { chunks, groupBy } from "@/lib/base/collections";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE } from "@/lib/platform/database/sql";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { isStopped } from "@/lib/rules/decision/types";

/** What a period is to its alert, and how bad that is. A worse stop is news even where an alert is open already. */
export const SEVERITY = { waiting: 0, resuming: 0, running: 0, missed: 1, failed: 2, wrote: 3, double_start: 3 };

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

const COLUMNS = {
  alertId: true,
  alertPhase: true,
  pageAt: true,
  name: true,
  state: true,
  reason: true,
  since: true,
  summary: true,
  history: true,
  owner: true,
  ownerId: true,
  ownedAt: true,
} as const;

/** A period of an alert that has not ended: it is stopped, or a run is under way after its stop. */
export type OpenStop = Pick<PeriodRecord, keyof typeof COLUMNS> & { alertPhase: Phase; pageAt: Date };

export async function openStopsByAlert(tx: Tx, alertIds: string[]): Promise<Map<string | null, OpenStop[]>> {
  const rows = [];
  for (const ids of chunks(alertIds, IDS_AT_ONCE)) {
    rows.push(
      await tx.period.findMany({ where: { alertId: { in: ids }, alertPhase: { not: null } }, select: COLUMNS }),
    );
  }
  return groupBy(rows.flat() as OpenStop[], (row) => row.alertId);
}
