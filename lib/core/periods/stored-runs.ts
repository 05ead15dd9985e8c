import type { Tx } from "@/lib/platform/database/driver";
import { findRows, saveRows } from "@/lib/platform/database/sql";
import type { RunFold } from "@/lib/rules/decision/fold";
import type { StoredRun } from "./period";

/** The runs with these IDs, or of these periods, in no order. */
export async function loadRuns(by: "id" | "periodId", ids: string[]): Promise<StoredRun[]> {
  return (await findRows("Run", by, ids)).map((run) => ({ ...run, fold: JSON.parse(run.fold) as RunFold }));
}

export function saveRuns(tx: Tx, runs: StoredRun[]): Promise<void> {
  return saveRows(
    tx,
    "Run",
    runs.map((run) => ({ ...run, fold: JSON.stringify(run.fold) })),
  );
}
