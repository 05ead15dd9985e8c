import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { readHeader } from "@/lib/platform/database/backup-file";
import { readContents, sqliteFile, withConnection, type Place } from "@/lib/platform/database/connection";
import { CAN_MAKE_CLUSTER, startCluster } from "../kills/cluster";
import { CAN_MOUNT } from "../kills/disks";
import { storeOldRuns } from "../releases/many-runs";
import { digestOf, visitOldRuns, visitRuns } from "../releases/read-runs";
import { command, newPlace } from "../support/backups";
import { ON_POSTGRESQL } from "../support/database";
import { freePort } from "../support/free-port";
import { HAS_PGBOUNCER, behindPgBouncer } from "../support/pgbouncer";
import { BIN } from "../support/server";
import { LISTENING, beginStart } from "../support/starting-server";

const RUNS = 5000;
const SETTINGS = { RESUMEGATE_RETENTION_DAYS: "0", RESUMEGATE_SECRET: "one-secret-for-the-servers-of-an-upgrade" };

async function oldPlace() {
  const place = await newPlace();
  await storeOldRuns(place, RUNS);
  const stored = await digestOf(place, visitOldRuns);
  expect(stored).toMatchObject({ Run: RUNS, Record: 2 * RUNS });
  return { ...place, env: { ...place.env, ...SETTINGS }, stored };
}

function start(place: Place) {
  const server = beginStart(place, SETTINGS);
  onTestFinished(() => server.kill());
  return server;
}

/** Starts a server, kills it at this line, and gives all that it said. */
async function killAt(place: Place, line: RegExp) {
  const server = start(place);
  await server.says(line);
  await server.kill();
  return server.output();
}

/** It sends itself the signal, because ours could come too late on a busy machine. */
async function killExactlyAt(place: Place, text: string) {
  const hook = `const say = console.error;
    console.error = (line) => { say(line); if (line.includes("${text}")) process.kill(process.pid, "SIGKILL"); };`;
  const server = beginStart(place, {
    ...SETTINGS,
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hook)}`,
  });
  onTestFinished(() => server.kill());
  await expect(server.says(LISTENING)).rejects.toThrow("The server ended");
  return server.output();
}

const contentsOf = (place: Place) => withConnection(place, "snapshot", readContents);
const backupsIn = ({ dataDir }: Place) =>
  readdirSync(join(dataDir, "backups")).map((name) => join(dataDir, "backups", name));

test.each([
  ["in its backup", /Backing up/],
  ["among the SQL files", /0023-rules/],
  ["as the runs' table is made", /0038a/],
  ["as the old table is dropped", /0038c/],
  ["as it tidies up", /Rewriting|Renewing/],
])("an upgrade that is killed %s is finished by the next start, and loses nothing", async (_, line) => {
  const place = await oldPlace();
  await killAt(place, line);
  await killAt(place, LISTENING);
  expect(await contentsOf(place)).toMatchObject({ upgrading: false });
  expect(await digestOf(place, visitRuns)).toEqual(place.stored);
  // Only what the earlier release can restore is kept, and nothing half written.
  const headers = await Promise.all(backupsIn(place).map(readHeader));
  expect([...new Set(headers.map(({ migrations }) => migrations.at(-1)))]).toEqual(["0021-restores.sql"]);
  expect(backupsIn(place).filter((file) => !file.endsWith(".backup"))).toEqual([]);
});

test("after each kill among the runs, it carries on from where it was, with no second backup", async () => {
  const place = await oldPlace();
  await killExactlyAt(place, "runs (20%)");
  const again = await killExactlyAt(place, "runs (70%)");
  expect(again).toContain(`The backup from before it is ${backupsIn(place)[0]}`);
  expect(Number(/(\d+) of \d+ runs/.exec(again)![1])).toBe(RUNS / 5);
  await killAt(place, LISTENING);
  expect(await digestOf(place, visitRuns)).toEqual(place.stored);
  expect(backupsIn(place)).toHaveLength(1);
});

test("if the earlier release has run again before anything was migrated, its backup is taken again", async () => {
  const place = await oldPlace();
  await killExactlyAt(place, "It was backed up");
  await withConnection(place, "alone", ({ run }) => run(`UPDATE "Record" SET "voidedBy" = 'Aiko'; COMMIT`));
  const changed = await digestOf(place, visitOldRuns);
  await killExactlyAt(place, "0023-rules");
  const [backup, ...others] = backupsIn(place);
  const restored = await newPlace();
  await restored.load(backup!);
  expect([await digestOf(restored, visitOldRuns), others]).toEqual([changed, []]);
  expect(changed).not.toEqual(place.stored);
});

test("a backup of a half-migrated database is restored whole, and so is the one from before, over it", async () => {
  const [place, other] = [await oldPlace(), await newPlace()];
  await killExactlyAt(place, "runs (20%)");
  const [before] = backupsIn(place);
  const half = join(place.dataDir, "half.backup");
  expect(await command(place.env, "backup", half)).toMatchObject({ code: 0 });
  expect((await readHeader(half)).migrations.at(-1)).toMatch(/^0038a/);
  expect(await command({ ...other.env, ...SETTINGS }, "restore", half)).toMatchObject({ code: 0 });
  expect(await digestOf(other, visitRuns)).toEqual(place.stored);

  expect(await command(place.env, "restore", before!, "--replace")).toMatchObject({ code: 0 });
  expect(await contentsOf(place)).toMatchObject({ upgrading: false });
  expect(await digestOf(place, visitRuns)).toEqual(place.stored);
});

/** Holds the database as an idle server of any release does. Gives the function that lets it go. */
async function idleServer({ dataDir, databaseUrl }: Place): Promise<() => unknown> {
  if (!databaseUrl) {
    const database = new Sqlite(sqliteFile(dataDir));
    database.prepare(`SELECT 1 FROM "Job"`).get();
    return () => database.close();
  }
  const client = new pg.Client({ connectionString: databaseUrl });
  await client.connect();
  await client.query(`SET application_name = 'resumegate listener'; LISTEN resumegate_changes`);
  return () => client.end();
}

test("nothing is migrated under a server that still runs", async () => {
  const place = await oldPlace();
  const stop = await idleServer(place);
  expect(await command({ ...place.env, PORT: "0" }, "serve", "--no-pages")).toEqual({
    code: 1,
    output: expect.stringMatching(/Stop (the|every) server first/),
  });
  await stop();
  expect(await digestOf(place, visitOldRuns)).toEqual(place.stored);
  expect((await contentsOf(place))!.migrations.at(-1)).toBe("0021-restores.sql");
});

describe.runIf(!ON_POSTGRESQL)("on SQLite", () => {
  test("the old table's space goes back to the disk, and no large log is left", async () => {
    const place = await oldPlace();
    const file = sqliteFile(place.dataDir);
    const before = statSync(file).size;
    expect(await command(place.env, "invite", "nobody@example.com")).toMatchObject({
      output: expect.stringContaining("is migrated"),
    });
    expect(statSync(file).size).toBeLessThan(before);
    expect(existsSync(`${file}-wal`)).toBe(false);
  });

  test.runIf(CAN_MOUNT)("a full disk is named, and with more room the upgrade carries on", async () => {
    const place = await oldPlace();
    const kilobytes = Math.ceil(statSync(sqliteFile(place.dataDir)).size / 1024);
    mkdirSync(join(place.dataDir, "disk"));
    // Any command that opens the database migrates it, and this one then ends by itself.
    const tryWith = (more: number) =>
      `mount -o remount,size=${kilobytes + more}k disk; "${process.execPath}" "${BIN}" invite a@example.com 2>&1 | grep -v ^Migrating`;
    writeFileSync(
      join(place.dataDir, "script"),
      `mount -t tmpfs none disk; mv resumegate.db disk; export RESUMEGATE_DATA_DIR=$PWD/disk
       ${[100, 2000, 100_000].map(tryWith).join("\n")}
       mv disk/resumegate.db* .`,
    );
    const env = { ...process.env, ...place.env };
    const { stdout } = spawnSync("unshare", ["--mount", "sh", "script"], { cwd: place.dataDir, env, encoding: "utf8" });
    expect(stdout).toMatch(
      /not migrated, because its backup failed.*The disk is full[^]*disk is full.*Nothing is lost[^]*Carrying on[^]*is migrated/,
    );
    expect(await digestOf(place, visitRuns)).toEqual(place.stored);
  });
});

describe.runIf(ON_POSTGRESQL)("on PostgreSQL", () => {
  test("a long statement keeps showing, callers hear how far it is, and a second server waits its turn", async () => {
    const place = await oldPlace();
    // Another program's session does not stop an upgrade. This one's reading holds up the first change to the table.
    const reader = new pg.Client({ connectionString: place.databaseUrl });
    await reader.connect();
    await reader.query(`BEGIN; SELECT count(*) FROM "Run"`);
    const port = await freePort();
    const first = beginStart(place, { ...SETTINGS, PORT: String(port) });
    onTestFinished(() => first.kill());
    await first.says(/0038a.* s so far[^]*0038a.* s so far/);
    const second = start(place);

    const ask = (path: string) => fetch(`http://127.0.0.1:${port}${path}`);
    const [health, page] = await Promise.all([ask("/api/health"), ask("/")]);
    expect([health.status, health.headers.get("retry-after"), page.status]).toEqual([503, "5", 503]);
    expect(await health.json()).toMatchObject({ code: "unavailable", progress: expect.stringContaining("0038a") });
    expect(await page.text()).toContain("0038a");

    await second.says(/Waiting for the database/);
    await reader.end();
    await Promise.all([first.says(LISTENING), second.says(LISTENING)]);
    expect(second.output()).not.toContain("Migrating");
    await Promise.all([first.kill(), second.kill()]);
    expect(await digestOf(place, visitRuns)).toEqual(place.stored);
  });

  test.runIf(CAN_MAKE_CLUSTER && CAN_MOUNT)(
    "a full disk is named, and with more room the upgrade carries on",
    async () => {
      const cluster = await startCluster();
      onTestFinished(cluster.remove);
      const place = { dataDir: (await newPlace()).dataDir, databaseUrl: cluster.url };
      await storeOldRuns(place, RUNS);
      const stored = await digestOf(place, visitOldRuns);
      await killExactlyAt(place, "runs (20%)");
      await cluster.fill("data");
      await expect(killAt(place, LISTENING)).rejects.toThrow(/disk is full.*Nothing is lost/);
      cluster.free("data");
      await cluster.keepRunning();
      expect(await killAt(place, LISTENING)).toContain("Carrying on");
      expect(await digestOf(place, visitRuns)).toEqual(stored);
    },
  );

  test.runIf(HAS_PGBOUNCER)("behind PgBouncer, two servers that start together finish a killed upgrade", async () => {
    const place = await oldPlace();
    const pooled = {
      ...place,
      databaseUrl: await behindPgBouncer(place.databaseUrl, { pool_mode: "session", default_pool_size: 40 }),
    };
    await killExactlyAt(pooled, "runs (20%)");
    const said = await Promise.all([killAt(pooled, LISTENING), killAt(pooled, LISTENING)]);
    expect(said.filter((output) => output.includes("Carrying on"))).toHaveLength(1);
    expect(await digestOf(place, visitRuns)).toEqual(place.stored);
  });
});
