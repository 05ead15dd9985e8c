import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { readHeader, loadBackup } from "@/lib/platform/database/backup-file";
import { withConnection } from "@/lib/platform/database/connection";
import type { TestClock } from "./clock";
import { createDatabase } from "./database";
import { BIN, startServer } from "./server";
import { SHORT_LIVED } from "./short-lived.mjs";

/** An empty data folder and database, which last as long as the test. */
export async function newPlace() {
  const dataDir = mkdtempSync(join(tmpdir(), "resumegate-test-"));
  const database = await createDatabase();
  onTestFinished(async () => {
    await database.drop();
    rmSync(dataDir, { recursive: true });
  });
  const place = { dataDir, databaseUrl: database.url };
  const env = { RESUMEGATE_DATA_DIR: dataDir, DATABASE_URL: database.url };
  return {
    ...place,
    env,
    async serve(more = {}, clock?: TestClock) {
      const server = await startServer({ env: { ...env, ...more }, clock });
      onTestFinished(server.stop);
      return server;
    },
    /** Makes it the database that the backup was taken from: not migrated, and not marked as restored. */
    load: (file: string) =>
      withConnection(place, "alone", async (connection) => {
        await loadBackup(connection, file, await readHeader(file));
        await connection.run("COMMIT");
      }),
  };
}

export async function command(env: Record<string, string | undefined>, ...words: string[]) {
  const child = spawn(process.execPath, [...SHORT_LIVED, BIN, ...words], { env: { ...process.env, ...env } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const [code] = await once(child, "close");
  return { code, output };
}
