import type { Period as PeriodRecord, Tx } from "@/lib/db/driver";
import { insertMissingRows } from "@/lib/db/sql";
import { type State, isStopped } from "@/lib/decision/types";

/** Keeps each stop, so that a shift report still has it after the period has recovered. */
export function logStops(tx: Tx, changed: PeriodRecord[]): Promise<void> {
  const rows = changed
    .filter(({ state }) => isStopped(state as State))
    .map(({ id, since, state, reason }) => ({
      id: `${id}/${since.getTime()}/${reason}`,
      periodId: id,
      at: since,
      state,
      reason,
    }));
  return insertMissingRows(tx, "Stop", rows);
}
