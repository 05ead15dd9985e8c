import { chunks, groupBy } from "@/lib/base/collections";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE } from "@/lib/platform/database/sql";
import type { Phase } from "./phase";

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
