import type { MigrationStep } from "@/lib/platform/database/migration-step";
import { pack } from "@/lib/platform/database/packing";

interface OldRun {
  id: string;
  periodId: string;
  runId: string;
  inferred: boolean;
  recordCount: number;
  oldFold: string;
}

const RUNS_AT_ONCE = 500;

/** Packs each run's fold. Its records keep their rows, because only a row can be found by the IDs that they were given. */
export const packRuns: MigrationStep = {
  name: "0038b-pack-runs",
  unit: "runs",
  fills: ["NewRun"],
  total: async ({ query }) => (await query<{ runs: number }>(`SELECT count(*) AS "runs" FROM "Run"`))[0]?.runs ?? 0,
  async slice({ query, insert }, after) {
    const runs = await query<OldRun>(
      `SELECT "id", "periodId", "runId", "inferred", "recordCount", "oldFold" FROM "Run"
       WHERE "id" > ? ORDER BY "id" LIMIT ${RUNS_AT_ONCE}`,
      after ?? "",
    );
    const last = runs.at(-1);
    if (!last) return null;
    await insert(
      "NewRun",
      runs.map(({ oldFold, ...run }) => ({ ...run, jobId: Number.parseInt(run.periodId), packed: pack(oldFold) })),
    );
    return { last: last.id, count: runs.length };
  },
};
