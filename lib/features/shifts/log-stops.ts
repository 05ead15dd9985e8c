import type { Period as PeriodRecord, Prisma, Tx } from "@/lib/platform/database/driver";
import { insertMissingRows } from "@/lib/platform/database/sql";
import { isStopped, type State } from "@/lib/rules/decision/types";

const LATE_NEWS_MS = 60_000;

/** A stop whose news came late is logged again when it pages: the shift that was woken has to find it too. */
function stopsOf({ id, since, pageAt, state, reason }: PeriodRecord): Prisma.StopCreateManyInput[] {
  const began = { id: `${id}/${since.getTime()}/${reason}`, periodId: id, at: since, state, reason };
  const pagedLate = pageAt && pageAt.getTime() - since.getTime() > LATE_NEWS_MS && pageAt.getTime() <= Date.now();
  return pagedLate ? [began, { ...began, id: `${id}/${pageAt.getTime()}/paged`, at: pageAt }] : [began];
}

/** Keeps each stop, so that a shift report still has it after the period has recovered. */
export function logStops(tx: Tx, changed: PeriodRecord[]): Promise<void> {
  const rows = changed.filter(({ state }) => isStopped(state as State)).flatMap(stopsOf);
  return insertMissingRows(tx, "Stop", rows);
}
