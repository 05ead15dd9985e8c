import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { JOBS, storeOldRuns } from "@/e2e/releases/many-runs";
import { digestOf, visitOldRuns, visitRuns } from "@/e2e/releases/read-runs";
import { LISTENING, beginStart, type StartingServer } from "@/e2e/support/starting-server";
import { readContents, sqliteFile, withConnection, type Place } from "@/lib/platform/database/connection";
import { RULES_VERSION } from "@/lib/rules/decision/judge-period";
import { median } from "./load";
import { megabytesOf } from "./processes";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

const RUNS = 1_000_000;
const AFTERWARDS_SECONDS = 15;
const LONGEST_GAP_MS = 5000;
const MOST_MEGABYTES = 500;

export const UPGRADE_METHOD = `A database of 0.1.0 has ${whole(RUNS)} healthy runs of ${JOBS} jobs, each with a lease and a record: copies, made in SQL, of one that
that release stored. The server is killed with SIGKILL when half of the runs are migrated, and started again. Then it takes one
record after another for ${AFTERWARDS_SECONDS} s, while it judges the periods again. A digest of every run and record is compared.`;

const seconds = (milliseconds: number): string => `${whole(milliseconds / 1000)} s`;
const megabytes = (bytes: number): string => `${whole(bytes / 2 ** 20)} MB`;
const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

function askNumber(place: Place, sql: string): Promise<number> {
  return withConnection(place, "snapshot", async ({ query }) => (await query<{ n: number }>(sql))[0]?.n ?? NaN);
}

function databaseBytes(place: Place): Promise<number> {
  const file = sqliteFile(place.dataDir);
  return place.databaseUrl
    ? askNumber(place, `SELECT pg_database_size(current_database()) AS "n"`)
    : Promise.resolve(sizeOf(file) + sizeOf(`${file}-wal`));
}

interface Peaks {
  megabytes: number;
  /** Of SQLite's file and its log. */
  bytes: number;
}

async function notePeaks<Result>(
  peaks: Peaks,
  { dataDir }: Place,
  { pid }: StartingServer,
  work: Promise<Result>,
): Promise<Result> {
  const ended = work.then(() => true);
  do {
    peaks.megabytes = Math.max(peaks.megabytes, await megabytesOf(pid));
    peaks.bytes = Math.max(peaks.bytes, await databaseBytes({ dataDir }));
  } while (!(await Promise.race([ended, setTimeout(250, false)])));
  return work;
}

async function timeRecords(url: string, token: string, forSeconds: number): Promise<number[]> {
  const times: number[] = [];
  for (const until = performance.now() + forSeconds * 1000; performance.now() < until; await setTimeout(50)) {
    const [began, name] = [performance.now(), `new-${times.length}`];
    const body = JSON.stringify({ job: "after the upgrade", period: name, runId: name, status: "succeeded" });
    const reply = await fetch(`${url}/api/v1/records`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body,
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`A record was refused after the upgrade: ${text}`);
    times.push(performance.now() - began);
  }
  return times;
}

async function measureAfterwards(place: Place, server: StartingServer, token: string, short: boolean): Promise<void> {
  const [, url = ""] = await server.says(LISTENING);
  const outdated = `SELECT count(*) AS "n" FROM "Period" WHERE "rulesVersion" < ${RULES_VERSION}`;
  const [before, began, peaks] = [await askNumber(place, outdated), performance.now(), { megabytes: 0, bytes: 0 }];
  const times = await notePeaks(peaks, place, server, timeRecords(url, token, short ? 2 : AFTERWARDS_SECONDS));
  const [left, took] = [await askNumber(place, outdated), performance.now() - began];
  const each = took / (before - left);
  row(
    "afterwards: periods judged again in a second",
    whole(1000 / each),
    left > 0 ? `all in about ${seconds(before * each)}` : "all done",
  );
  const slowest = Math.max(...times);
  row("  a record meanwhile: median, and slowest", ms(median(times)), ms(slowest));
  row(
    "  peak memory",
    `${whole(peaks.megabytes)} MB`,
    "",
    verdict(`under ${MOST_MEGABYTES} MB`, peaks.megabytes < MOST_MEGABYTES),
  );
}

export async function measureUpgrade({ scratch, short }: Settings): Promise<void> {
  const place = { dataDir: join(scratch, "upgrade"), databaseUrl: process.env.BENCH_DATABASE_URL };
  mkdirSync(place.dataDir, { mode: 0o700 });
  if (place.databaseUrl && (await withConnection(place, "snapshot", readContents)))
    throw new Error("The upgrade needs a database of its own. Set BENCH_DATABASE_URL to an empty one.");
  await storeOldRuns(place, short ? RUNS / 50 : RUNS);
  const [stored, bytesBefore] = [await digestOf(place, visitOldRuns), await databaseBytes(place)];
  row("runs and records", whole(stored.Run), whole(stored.Record), "goal");

  const token = randomBytes(24).toString("hex");
  const peaks = { megabytes: 0, bytes: 0 };
  const gaps: number[] = [];
  const servers: StartingServer[] = [];
  async function startUntil(line: RegExp): Promise<[StartingServer, number]> {
    const began = performance.now();
    const server = beginStart(place, { RESUMEGATE_ADMIN_TOKEN: token, RESUMEGATE_RETENTION_DAYS: "0" }, []);
    servers.push(server);
    await notePeaks(peaks, place, server, server.says(line));
    gaps.push(...server.lines.map(({ at }, index) => at - (server.lines[index - 1]?.at ?? began)));
    return [server, performance.now() - began];
  }

  try {
    const [killed, untilKill] = await startUntil(/runs \(5\d%\)/);
    await killed.kill();
    const [server, afterKill] = await startUntil(LISTENING);
    await server.says(/Carrying on/);
    const [gap, backups] = [Math.max(...gaps), join(place.dataDir, "backups")];
    row(
      "from the start to serving, with the kill",
      seconds(untilKill + afterKill),
      `${seconds(afterKill)} after the kill`,
    );
    row(
      "the longest gap between lines of the log",
      ms(gap),
      "",
      verdict(`under ${seconds(LONGEST_GAP_MS)}`, gap < LONGEST_GAP_MS),
    );
    row(
      "peak memory",
      `${whole(peaks.megabytes)} MB`,
      "",
      verdict(`under ${MOST_MEGABYTES} MB`, peaks.megabytes < MOST_MEGABYTES),
    );
    row("the database, before and after", megabytes(bytesBefore), megabytes(await databaseBytes(place)));
    if (!place.databaseUrl) row("  at its largest, with its log", megabytes(peaks.bytes));
    row(
      "  its backup",
      readdirSync(backups)
        .map((name) => megabytes(sizeOf(join(backups, name))))
        .join(", "),
    );
    await measureAfterwards(place, server, token, short);
  } finally {
    for (const server of servers) await server.kill("SIGTERM");
  }

  const isOld = (periodId: string): boolean => !periodId.includes("/new-");
  const found = await digestOf(place, (where, visit) => visitRuns(where, visit, isOld));
  row(
    "runs and records afterwards",
    whole(found.Run),
    whole(found.Record),
    verdict("each is there and equal", isDeepStrictEqual(found, stored)),
  );
}
