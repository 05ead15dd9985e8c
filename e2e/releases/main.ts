// Saves this release's fixture, for SQLite and, with TEST_DATABASE_URL, for PostgreSQL too.
import { fork } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { restoreBackup } from "@/lib/features/backup/restore-backup";
import { takeBackup } from "@/lib/features/backup/take-backup";
import { readRows } from "@/lib/platform/database/backup-file";
import { ON_POSTGRESQL } from "../support/database";
import { startOpenIdProvider } from "../support/openid-provider";
import { startServer } from "../support/server";
import { answersOf, fill } from "./fill";

const LONG_ENOUGH_TO_BE_UNWATCHED_MS = 15_500;
const ONLY_ON_POSTGRESQL = ["SharedSecret"];

if (ON_POSTGRESQL)
  fork(import.meta.filename, { env: { ...process.env, TEST_DATABASE_URL: "" } }).on("exit", (code) => {
    if (code !== 0) process.exitCode = 1;
  });

const { version } = JSON.parse(readFileSync(join(import.meta.dirname, "../../package.json"), "utf8"));
const folder = join(import.meta.dirname, version, ON_POSTGRESQL ? "postgresql" : "sqlite");
const provider = await startOpenIdProvider();
const server = await startServer({ env: provider.env });
provider.serve(server.url);
const place = { dataDir: server.dataDir, databaseUrl: server.environment.DATABASE_URL };

try {
  await server.kill("SIGTERM");
  await restoreBackup(place, (await takeBackup(place)).file, { replace: true });
  await setTimeout(LONG_ENOUGH_TO_BE_UNWATCHED_MS);
  await server.restart();
  const answers = await answersOf(server, await fill(server));
  await server.kill("SIGTERM");
  const { file, rows } = await takeBackup(place);

  const counts: Record<string, number> = {};
  for await (const { table, rows } of readRows(file)) counts[table.name] = (counts[table.name] ?? 0) + rows.length;
  const empty = Object.keys(counts).filter(
    (name) => !counts[name] && (ON_POSTGRESQL || !ONLY_ON_POSTGRESQL.includes(name)),
  );
  if (empty.length > 0) throw new Error(`Put something in ${empty.join(", ")}: see fill.ts.`);

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "database.backup"), readFileSync(file));
  writeFileSync(join(folder, "answers.json.gz"), gzipSync(JSON.stringify(answers)));
  console.log(`Saved ${rows} rows of ${Object.keys(counts).length} tables in ${folder}`);
} finally {
  await Promise.all([server.stop(), provider.stop()]);
}
