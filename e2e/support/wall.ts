import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { ON_POSTGRESQL, runOnPostgresql } from "./database";
import type { TestServer } from "./server";
import { ago, timedOut } from "./stops";

export async function wallToken(server: TestServer): Promise<{ id: string; token: string }> {
  return server.ok("POST", "/tokens", { body: { name: "Office", kind: "wall" } });
}

const OUTCOMES = [
  timedOut,
  () => ({ status: "running", startedAt: ago(5) }),
  () => ({ status: "failed", failedStage: "fetch", lastSeenAt: ago(7500) }),
  () => ({ status: "failed", lastStage: "nowhere", lastSeenAt: ago(200_000) }),
];

/** Jobs `from` up to `to`, of which the first four in each fifteen are stopped or running, and the rest are done. */
export async function addJobs(server: TestServer, from: number, to: number): Promise<void> {
  const records = Array.from({ length: to - from }, (_, offset) => ({
    job: `${["daily-sales-report", "請求書の送付", "backup", "在庫の同期（倉庫）"][(from + offset) % 4]} ${from + offset}`,
    period: "2026-10-02",
    runId: "a",
    ...(OUTCOMES[(from + offset) % 15]?.() ?? { status: "succeeded" }),
  }));
  await server.ok("POST", "/records", { body: records });
}

async function runSql({ environment, dataDir }: TestServer, sql: string): Promise<void> {
  if (ON_POSTGRESQL) await runOnPostgresql(environment.DATABASE_URL, sql);
  else new Sqlite(join(dataDir, "resumegate.db"), { fileMustExist: true }).exec(sql).close();
}

/** Stops one part alone, as a botched restore would: the table that only it writes to is missing until `meanwhile` ends. */
export async function withoutTable(server: TestServer, table: string, meanwhile: () => Promise<void>): Promise<void> {
  await runSql(server, `ALTER TABLE "${table}" RENAME TO "Mislaid"`);
  try {
    await meanwhile();
  } finally {
    await runSql(server, `ALTER TABLE "Mislaid" RENAME TO "${table}"`);
  }
}
