import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, vi } from "vitest";
import { log } from "@/lib/base/log";
import { wireLayers } from "@/lib/entry/server/wire-layers";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import type { Person } from "@/lib/protocol/access";
import { createDatabase } from "./database";

export const ADMIN: Person = { kind: "person", id: "test-admin", name: "Test admin", role: "admin" };

/** A real database in the test's own process, for tests that call the verbs and so can choose the time. */
export function useDatabase() {
  wireLayers();
  const dataDir = mkdtempSync(join(tmpdir(), "resumegate-test-"));
  let database: Awaited<ReturnType<typeof createDatabase>>;
  const reopen = () => openDatabase({ dataDir, databaseUrl: database.url });
  beforeAll(async () => {
    // The log writes straight to standard error, where Vitest cannot hold it back for the tests that fail.
    for (const level of ["warn", "error"] as const) vi.spyOn(log, level).mockImplementation(console[level]);
    database = await createDatabase(process.env.TEST_DATABASE_TEMPLATE);
    await reopen();
  });
  afterAll(async () => {
    await closeDatabase();
    await database.drop();
    rmSync(dataDir, { recursive: true });
  });
  return { dataDir, reopen };
}
