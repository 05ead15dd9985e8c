import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { identify } from "@/lib/runner/system/process-group";
import { hermesHome, hermesTime, startSync } from "../support/hermes-home";
import { periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();
const HOUR = 3_600_000;
const hoursAgo = (hours: number) => Date.now() - hours * HOUR;

function newHome(options?: Parameters<typeof hermesHome>[0]) {
  const home = hermesHome(options);
  onTestFinished(home.remove);
  return home;
}

const sync = async ({ path }: { path: string }, env = {}) =>
  startSync(server, await server.jobToken(), path, [], env).ended;
const jobOf = (name: string) => server.ok("GET", `/jobs/${encodeURIComponent(name)}`);
const verdicts = async ({ name }: { name: string }) =>
  (await periodsOf(server, name)).map(({ state, reason }) => `${state}/${reason}`);
const runOf = async (job: any, attempt: any) => (await periodOf(server, job.name, attempt.id).decision()).runs[0];
const sourceOf = async ({ path }: { path: string }) =>
  (await server.ok("GET", "/sources")).items.find(({ name }: any) => name.endsWith(path));

test("each kind of attempt gets its state, a second sync adds nothing, and the home is untouched", async () => {
  const home = newHome();
  const job = home.job({ last_status: "ok" });
  const kinds: [string, object, string][] = [
    ["completed", { delivery_outcome: "delivered", output: "news" }, "ok/reported"],
    ["completed", { delivery_outcome: "suppressed", output: "[SILENT]" }, "ok/reported"],
    ["completed", { delivery_outcome: "failed", output: "news" }, "saved_not_notified/delivery_unknown"],
    ["completed", { delivery_outcome: "not_configured" }, "saved_not_notified/not_delivered"],
    ["completed", { delivery_outcome: "queued" }, "saved_not_notified/delivery_unknown"],
    ["completed", { delivery_outcome: "a later word" }, "saved_not_notified/delivery_unknown"],
    ["failed", { error: "401 for Bearer abcdefghijklmnopqrstuvwxyz" }, "unknown/partial_write"],
    ["unknown", { finished_at: hermesTime(Date.now()) }, "unknown/reported_unknown"],
    ["running", {}, "unknown/reported_unknown"],
    ["claimed", {}, "unknown/reported_unknown"],
    ["a later status", {}, "unknown/reported_unknown"],
  ];
  // Their offsets are such that as text they would sort otherwise.
  const attempts = kinds.map(([status, fields], at) =>
    home.attempt(job, status, { at: hoursAgo(12 - at), offset: at % 2 ? 9 : 0, ...fields }),
  );
  home.note(job, "last_item", "項目-7");
  home.note(job, "api_key", "abcdefghijklmnop");
  const before = home.fingerprint();

  expect(await sync(home)).toEqual({ code: 0, said: "default: jobs 1 (1 new), attempts 11, new records 11\n" });
  expect(await verdicts(job)).toEqual(kinds.map(([, , verdict]) => verdict));
  expect(await runOf(job, attempts[1])).toMatchObject({
    runId: attempts[1].id,
    artifact: { location: attempts[1].file },
  });
  expect((await runOf(job, attempts[6])).reason).not.toContain("abcdefgh");
  const crashed = await runOf(job, attempts[7]);
  expect(crashed.lastSeenAt).toBe(crashed.startedAt);
  const { notepad, schedule } = await jobOf(job.name);
  expect([notepad.last_item, schedule]).toEqual(["項目-7", { everySeconds: 86_400 }]);
  expect(notepad.api_key).not.toContain("abcdefgh");
  expect(await sourceOf(home)).toMatchObject({ status: "ok", jobs: [job.name] });
  expect((await server.ok("GET", "/alerts")).items).toEqual([]);

  expect((await sync(home)).said).toBe("default: jobs 1 (0 new), attempts 11, new records 0\n");
  expect(home.fingerprint()).toEqual(before);
});

test("an attempt is live only while its own process is, and its row may still end", async () => {
  const owner = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  onTestFinished(() => void owner.kill());
  const home = newHome();
  const [job, reused] = [home.job(), home.job()];
  const process_started_at = Number(identify(owner.pid!).startTime);
  const attempt = home.attempt(job, "running", { at: Date.now(), pid: owner.pid, process_started_at });
  home.attempt(reused, "running", { pid: owner.pid, process_started_at: process_started_at - 60_000 });
  await sync(home);
  expect([await verdicts(job), await verdicts(reused)]).toEqual([["running/running"], ["unknown/reported_unknown"]]);

  owner.kill();
  await once(owner, "exit");
  await sync(home);
  expect(await verdicts(job)).toEqual(["unknown/reported_unknown"]);

  home.ledger
    .prepare("UPDATE executions SET status = 'completed', finished_at = claimed_at WHERE id = ?")
    .run(attempt.id);
  await sync(home);
  expect(await verdicts(job)).toEqual(["ok/reported"]);
});

test("with an older ledger, a failed delivery is kept after Hermes has overwritten it, and is never rerun", async () => {
  const home = newHome({ columns: "id, job_id, source, pid, status, claimed_at, started_at, finished_at, error" });
  const at = hoursAgo(2);
  const job = home.job({ last_run_at: hermesTime(at + 59_900), last_delivery_error: "HTTP 502" });
  home.attempt(job, "completed", { at: hoursAgo(3) });
  const undelivered = home.attempt(job, "completed", { at, output: "news" });
  await sync(home);

  home.attempt(job, "completed", { at: at + HOUR });
  Object.assign(job, { last_run_at: hermesTime(at + HOUR + 59_900), last_delivery_error: null });
  home.saveJobs();
  rmSync(join(home.path, undelivered.file));
  expect((await sync(home)).said).toContain("new records 1");
  expect(await verdicts(job)).toEqual(["ok/reported", "saved_not_notified/delivery_unknown", "ok/reported"]);

  const stop = periodOf(server, job.name, undelivered.id);
  await stop.answer({ not_running: "yes", "done:run": "yes", "done:deliver": "no", resend_allowed: "yes" });
  expect((await stop.decision()).gate.blockers).toMatchObject([{ code: "only_whole_job" }]);
  for (const fromStage of ["run", "deliver"]) expect((await stop.post("/resumes", { fromStage })).status).toBe(409);
});

test("every profile is read in its own zone, and jobs of one name stay apart", async () => {
  const home = newHome();
  const work = hermesHome({ path: join(home.path, "profiles/work") });
  onTestFinished(() => void work.ledger.close());
  mkdirSync(join(home.path, "profiles/unused"));
  work.write("config.yaml", 'agent:\n  timezone: UTC\ntimezone: "Asia/Tokyo" # ours\n');
  const schedule = { kind: "cron", expr: "0 9 * * *" };
  const [, second] = [home.job({ name: "日報", schedule }), home.job({ name: "日報" })];
  const cloned = work.job({ id: second.id, name: "日報", schedule });
  // It is a day late, and the ledger says which slot it was for.
  work.attempt(cloned, "completed", {
    at: Date.parse("2026-03-03T01:00Z"),
    scheduled_instant: "2026-03-02T00:00:00+00:00",
  });

  const { code, said } = await sync(home);
  expect([code, said]).toEqual([0, expect.stringContaining("unused: no jobs")]);
  expect((await sourceOf(home)).jobs).toEqual(["日報", `日報 (${second.id})`]);
  const [name] = (await sourceOf(work)).jobs;
  expect((await jobOf(name)).schedule).toEqual({ cron: "0 9 * * *", timeZone: "Asia/Tokyo" });
  expect(await periodsOf(server, name)).toMatchObject([{ period: "2026-03-02T09:00+09:00" }]);

  expect((await sync(home, { HERMES_TIMEZONE: "Europe/Paris" })).said).toContain("latest attempt is dated +00:00");
  expect((await jobOf("日報")).schedule.timeZone).toBe("Europe/Paris");
});

test("pauses and removals follow Hermes, and a person's settings stay", async () => {
  const home = newHome();
  const [job, removed] = [home.job(), home.job()];
  const odd = home.job({ schedule: { kind: "cron", expr: "0 9 * * * * *" } });
  const oneOff = { id: "0ne0ff", name: "Certificate reminder" };
  home.attempt(oneOff, "completed", { output: "Renew it" });
  const linked = home.attempt(job, "completed");
  mkdirSync(join(home.path, "cron/output", job.id));
  symlinkSync(join(home.path, "config.yaml"), join(home.path, linked.file));
  expect((await sync(home)).said).toContain(`A missed run of "${odd.name}" will not be noticed`);
  expect(await jobOf(oneOff.name)).toMatchObject({ schedule: null, paused: false, resumeWay: "by_hand" });
  expect((await runOf(job, linked)).artifact).toEqual({});

  const { schedule, stages, resume } = await jobOf(job.name);
  await server.ok("PUT", periodOf(server, job.name, "").jobPath, {
    body: { schedule, stages, resume, silenceSeconds: 77 },
  });
  Object.assign(job, { enabled: false, state: "paused", paused_reason: "Key expired" });
  home.jobs.splice(1, 1);
  home.saveJobs();
  await sync(home);
  expect(await jobOf(job.name)).toMatchObject({ pause: { reason: "Key expired" }, silenceSeconds: 77 });
  expect((await jobOf(removed.name)).schedule).toBeNull();

  Object.assign(job, { enabled: true, state: "scheduled" });
  home.saveJobs();
  await sync(home);
  expect((await jobOf(job.name)).paused).toBe(false);
});

test("a stopped ticker is a fault, and so is a home that has become unreadable or empty", async () => {
  const home = newHome();
  const job = home.job();
  home.attempt(job, "completed");
  home.write("cron/ticker_heartbeat", String(Date.now() / 1000 - 201));
  await sync(home);
  expect(await sourceOf(home)).toMatchObject({ status: "error", fault: expect.stringContaining("ticker has stopped") });

  home.write("cron/jobs.json", '{"jobs": [');
  expect(await sync(home)).toEqual({ code: 1, said: expect.stringContaining("jobs.json is not valid JSON") });
  rmSync(join(home.path, "cron"), { recursive: true });
  expect(await sync(home)).toEqual({
    code: 1,
    said: expect.stringContaining("Check that this is Hermes' home folder"),
  });
  expect(await sourceOf(home)).toMatchObject({ trouble: "failed" });
  expect([await verdicts(job), (await jobOf(job.name)).schedule]).toEqual([["ok/reported"], { everySeconds: 86_400 }]);
});

test("a full ledger goes in parts, all of them history", async () => {
  const home = newHome();
  const job = home.job();
  home.ledger.transaction(() => {
    for (let at = 0; at < 520; at += 1) home.attempt(job, "failed", { at: hoursAgo(520 - at) });
  })();
  expect((await sync(home)).said).toContain("attempts 520, new records 520");
  expect((await server.ok("GET", "/alerts")).items.filter((alert: any) => alert.job === job.name)).toEqual([]);
});

test("a token for some jobs, and the one-file runner, are each told what is needed", async () => {
  const home = newHome();
  home.job();
  const limited = await startSync(server, await server.jobToken(["other"]), home.path).ended;
  expect(limited).toEqual({ code: 1, said: expect.stringContaining("a job token that is for every job") });
  const oneFile = spawnSync(process.execPath, ["dist/resumegate.mjs", "sync", "hermes", "--watch"], {
    encoding: "utf8",
  });
  expect([oneFile.status, oneFile.stderr]).toEqual([1, expect.stringContaining("Install the resumegate package")]);
});
