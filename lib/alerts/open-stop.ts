import { chunks, groupBy } from "@/lib/collections";
import type { Period as PeriodRecord, Tx } from "@/lib/db/driver";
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

/** Prisma cannot split a longer list by itself beside a `not` or in a `groupBy`, and gives SQLite at most 999 values. */
export const MOST_IDS = 900;

export async function openStopsByAlert(tx: Tx, alertIds: string[]): Promise<Map<string | null, OpenStop[]>> {
  const rows = [];
  for (const ids of chunks(alertIds, MOST_IDS)) {
    rows.push(
      await tx.period.findMany({ where: { alertId: { in: ids }, alertPhase: { not: null } }, select: COLUMNS }),
    );
  }
  return groupBy(rows.flat() as OpenStop[], (row) => row.alertId);
}
