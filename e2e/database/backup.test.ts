import { chownSync, existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { restoreBackup } from "@/lib/features/backup/restore-backup";
import { takeBackup } from "@/lib/features/backup/take-backup";
import { readHeader, readRows } from "@/lib/platform/database/backup-file";
import { readContents, withConnection } from "@/lib/platform/database/connection";
import { applyMigrations } from "@/lib/platform/database/apply-migrations";
import { pendingMigrations } from "@/lib/platform/database/migrations";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { unpack } from "@/lib/platform/database/packing";
import { command, newPlace } from "../support/backups";
import { testClock } from "../support/clock";
import { startReceiver } from "../support/receiver";
import { joinedPerson } from "../support/sessions";
import { ago, newJob, newStop, periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();
const livePlace = () => ({ dataDir: server.dataDir, databaseUrl: server.environment.DATABASE_URL });
const migrationsIn = (place) =>
  withConnection(place, "snapshot", async (connection) => (await readContents(connection))?.migrations);

async function rowsIn(file: string, name: string) {
  const found: any[] = [];
  for await (const { table, rows } of readRows(file))
    if (table.name === name)
      found.push(...rows.map((row) => Object.fromEntries(table.columns.map((column, at) => [column.name, row[at]]))));
  return found;
}

/** The same backup as if it had been taken earlier, or by another release. */
function rewritten(file: string, change: (text: string) => string) {
  const copy = `${file}.${Math.random()}`;
  writeFileSync(copy, gzipSync(change(gunzipSync(readFileSync(file)).toString())));
  return copy;
}

test("a backup taken under load holds whole commits, and all that was acknowledged before it", async () => {
  const { key } = await newJob(server);
  let [acknowledged, busy] = [0, true];
  const load = (async () => {
    while (busy) {
      const run = (at: number) => ({ job: key.job, period: `${acknowledged + at}`, runId: "a", status: "succeeded" });
      await server.ok("POST", "/records", { body: Array.from({ length: 20 }, (_, at) => run(at)) });
      acknowledged += 20;
    }
  })();
  await expect.poll(() => acknowledged).toBeGreaterThan(500);
  const before = acknowledged;
  const { file } = await takeBackup(livePlace()).finally(() => (busy = false));
  await load;
  const [periods, runs] = [await rowsIn(file, "Period"), await rowsIn(file, "Run")];
  const counts = [periods, runs, runs.flatMap(({ packed }) => JSON.parse(unpack(packed)))].map(({ length }) => length);
  expect(counts).toEqual([counts[0], counts[0], counts[0]]);
  expect([counts[0]! >= before, counts[0]! % 20, statSync(file).mode & 0o777]).toEqual([true, 0, 0o600]);
  await expect(takeBackup(livePlace(), file)).rejects.toThrow("exists already");
  await expect(takeBackup(livePlace(), join(file, "x"))).rejects.toThrow("could not be written");
});

test.runIf(process.getuid?.() === 0)("root does not restore into another user's data folder", async () => {
  const { file } = await takeBackup(livePlace());
  const place = await newPlace();
  chownSync(place.dataDir, 1000, 1000);
  expect(await command(place.env, "restore", file)).toEqual({
    code: 1,
    output: expect.stringContaining("not as root"),
  });
  expect(readdirSync(place.dataDir)).toEqual([]);
});

test("after a restore elsewhere, live orders are unknown, answers are void, and sessions have ended", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const { cookie } = await joinedPerson(server, "viewer");
  const ordered = async (resume: object) => {
    const stop = await newStop(server, { resume });
    if ("url" in resume) await server.ok("POST", `${stop.jobPath}/webhook-secret`);
    await stop.answer();
    return { ...stop, id: (await stop.post("/resumes", { fromStage: "notify" })).json.orderId };
  };
  const [issued, started] = [await ordered({ via: "agent" }), await ordered({ via: "agent" })];
  const sent = await ordered({ via: "webhook", url: receiver.url });
  const { claim } = await server.ok("POST", `/orders/${started.id}/claim`, { body: { agent: "host" } });
  await server.ok("POST", `/orders/${started.id}/start`, { body: { claim, runId: "b" } });
  await expect.poll(() => receiver.requests.length).toBe(1);
  const answered = await newStop(server);
  expect((await answered.answer()).gate.action).toBe("resume");
  const done = await newJob(server);
  await done.record({ status: "succeeded" });

  const place = await newPlace();
  const file = join(server.dataDir, "moved.backup");
  expect(await command(server.environment, "backup", file)).toMatchObject({ code: 0 });
  expect(await command(place.env, "restore", file)).toEqual({ code: 0, output: expect.stringContaining("Restored") });
  expect(statSync(join(place.dataDir, "secret")).mode & 0o777).toBe(0o600);
  const restored = await place.serve();
  const there = ({ key }) => periodOf(restored, key.job, key.period);

  for (const { id } of [issued, started, sent])
    expect(await restored.ok("GET", `/orders/${id}`)).toMatchObject({ status: "unknown", endCause: "restored" });
  expect((await restored.api("POST", `/orders/${issued.id}/claim`, { body: { agent: "host" } })).status).toBe(409);
  expect(await Promise.all([issued, answered, done].map((stop) => there(stop).verdict()))).toEqual([
    "unknown/restored",
    "unknown/restored",
    "ok/reported",
  ]);
  expect((await there(answered).post("/resumes", { fromStage: "notify" })).json.code).toBe("gate_closed");
  expect(await there(answered).history()).toContain("period.restored");
  expect((await restored.api("GET", "/me", { token: null, headers: { cookie } })).status).toBe(401);

  // Fresh answers count, and the resume that they allow is judged by its own records.
  await there(answered).answer();
  const { orderId } = (await there(answered).post("/resumes", { fromStage: "notify" })).json;
  await there(answered).record({ runId: "b", orderId, status: "succeeded", startedAt: ago(0) });
  await there(started).record({ runId: "b", status: "succeeded" });
  for (const stop of [answered, started]) expect(await there(stop).verdict()).toBe("ok/reported");
  expect(receiver.requests).toHaveLength(1);
});

test("a slot after the backup is unknown, and its period is not leased, until its run is heard of", async () => {
  const job = await newJob(server, { schedule: { cron: "* * * * *", timeZone: "UTC" }, graceSeconds: 1 });
  const beat = await newJob(server, { schedule: { everySeconds: 2 }, graceSeconds: 1 });
  const { file } = await takeBackup(livePlace());
  // As if it were taken five minutes ago: the watcher has yet to pass the slots since.
  const [{ nextLookAt }] = (await rowsIn(file, "Job")).filter(({ name }) => name === job.key.job);
  const older = rewritten(file, (text) => text.replaceAll(`${nextLookAt}`, `${nextLookAt - 300_000}`));
  const place = await newPlace();
  await restoreBackup(place, older);
  const clock = testClock();
  const restored = await place.serve({}, clock);

  const gap = (await periodsOf(restored, job.key.job)).slice(0, 4);
  expect(gap.map(({ state, reason }) => `${state}/${reason}`)).toEqual(Array(4).fill("unknown/restored"));
  const slot = periodOf(restored, job.key.job, gap[0].period);
  expect((await restored.ok("POST", "/leases", { body: { ...slot.key, runId: "again" } })).granted).toBe(false);
  await slot.record({ status: "succeeded" });
  expect(await slot.verdict()).toBe("ok/reported");

  await clock.skip(3);
  await expect.poll(async () => (await periodsOf(restored, beat.key.job))[0]?.reason).toBe("restored");
  await periodOf(restored, beat.key.job, "alive").record({ status: "succeeded" });
  await clock.skip(3);
  await expect.poll(async () => (await periodsOf(restored, beat.key.job)).at(-1).reason).toBe("no_start");
});

test("a torn, foreign or newer file is refused, and so is a database with data or a server", async () => {
  const { file } = await takeBackup(livePlace());
  const place = await newPlace();
  const holding = (bytes: Uint8Array | string) => {
    writeFileSync(`${file}.bad`, bytes);
    return `${file}.bad`;
  };
  const whole = readFileSync(file);
  const refused = (bad: string, words: string) => expect(restoreBackup(place, bad)).rejects.toThrow(words);
  await refused(holding(whole.subarray(0, -20)), "damaged or cut short");
  await refused(
    rewritten(file, (text) => text.replace(/\n\[.*/, "")),
    "rows are missing",
  );
  for (const foreign of ["", "job,status\n", gzipSync("job,status\n")])
    await refused(holding(foreign), "not a Resumegate backup");
  await refused(`${file}.absent`, "cannot be read");
  await refused(
    rewritten(file, (text) => text.replace('"migrations":[', '$&"9999.sql",')),
    "A newer Resumegate",
  );
  await refused(
    rewritten(file, (text) => text.replace(/"secret":"\w+"/, '"secret":null')),
    "another secret",
  );
  expect(readdirSync(place.dataDir)).toEqual([]);

  const other = await place.serve();
  const own = await newStop(other);
  const secret = readFileSync(join(place.dataDir, "secret"), "utf8");
  await expect(restoreBackup(place, file, { replace: true })).rejects.toThrow("is in use");
  await other.kill("SIGTERM");
  await refused(file, "--replace");
  const misfit = rewritten(file, (text) => text.replace('{"name":"Record"', '{"name":"Absent"'));
  await expect(restoreBackup(place, misfit, { replace: true })).rejects.toThrow("Absent");

  const { replaced } = await restoreBackup(place, file, { replace: true });
  expect([(await readHeader(replaced!)).secret, await rowsIn(replaced!, "Job")]).toMatchObject([
    secret,
    [{ name: own.key.job }],
  ]);
  await other.restart();
  expect((await other.api("GET", own.jobPath)).status).toBe(404);
});

test("a migration takes a backup first, and does not go ahead without one", async () => {
  const place = await newPlace();
  await withConnection(place, "alone", async (connection) => {
    await applyMigrations(connection, pendingMigrations(connection.dialect, []).slice(0, 1));
    await connection.run("COMMIT");
  });
  const folder = join(place.dataDir, "backups");
  writeFileSync(folder, "in the way");
  await expect(openDatabase(place)).rejects.toThrow("not migrated, because its backup failed");
  expect(await migrationsIn(place)).toEqual(["0001-initial.sql"]);

  rmSync(folder);
  for (let starts = 0; starts < 2; starts += 1) await openDatabase(place).then(closeDatabase);
  const files = readdirSync(folder).map((name) => join(folder, name));
  expect(await Promise.all(files.map(readHeader))).toMatchObject([{ migrations: ["0001-initial.sql"] }]);
  expect(await migrationsIn(place)).toContain("0021-restores.sql");

  // The way back from an upgrade: the server refuses the newer database, and a restore replaces it.
  await withConnection(place, "alone", ({ run }) => run(`INSERT INTO "Migration" VALUES ('9999.sql'); COMMIT`));
  expect(await command({ ...place.env, PORT: "0" }, "serve", "--no-pages")).toEqual({
    code: 1,
    output: expect.stringContaining("A newer Resumegate"),
  });
  const { replaced } = await restoreBackup(place, files[0]!, { replace: true });
  expect([existsSync(replaced!), (await migrationsIn(place))!.includes("9999.sql")]).toEqual([true, false]);
});
