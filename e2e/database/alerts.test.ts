import { randomUUID } from "node:crypto";
import { beforeAll, expect, test, vi } from "vitest";
import { importFile } from "@/lib/connectors/imports/import-file";
import { defineJob } from "@/lib/core/definitions/define-job";
import { pauseJob, unpauseJob } from "@/lib/core/jobs/pauses";
import { orderResume } from "@/lib/core/orders/order-resume";
import { storeRecords } from "@/lib/core/records/store-records";
import { takeItemChanges } from "@/lib/core/records/take-item-changes";
import { alertDelays } from "@/lib/features/alerts/delays";
import { listAlerts } from "@/lib/features/alerts/list-alerts";
import { readAttention } from "@/lib/features/alerts/read-attention";
import { releaseStop, takeStop } from "@/lib/features/alerts/take-stop";
import { channelInput, createChannel } from "@/lib/features/channels/save-channel";
import { closePeriod } from "@/lib/features/decisions/close-period";
import { giveAnswer } from "@/lib/features/decisions/give-answer";
import { addNote } from "@/lib/features/decisions/review-period";
import { ruleOnItems } from "@/lib/features/decisions/rule-on-items";
import { handOff } from "@/lib/features/handoffs/hand-off";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { addUser } from "@/lib/platform/access/invitations";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { removeUser } from "@/lib/platform/access/users";
import { read, write } from "@/lib/platform/database/database";
import type { Role, Person } from "@/lib/protocol/access";
import type { HandoffView } from "@/lib/protocol/handoffs";
import type { ItemChange } from "@/lib/rules/decision/item-changes";
import type { ItemRuling } from "@/lib/rules/decision/items";
import { readDecision } from "@/lib/views/decision/read-decision";
import { ADMIN, useDatabase } from "../support/in-process";
import { MAILER, MAILER_FAILED, customers, mailer } from "../support/reported-batch";

useDatabase();

const DAY = 1440;
/** Minutes after a midnight in UTC. Each test has a job of its own, and starts again from 0. */
const at = (minute: number) => new Date(Date.parse("2026-10-02T00:00:00Z") + minute * 60_000);
const minuteOf = (time: Date) => Math.floor((time.getTime() - at(0).getTime()) / 60_000);
const pass = (minute: number) => watchPass(at(minute), new AbortController().signal);

const FAILED = { status: "failed", failedStage: "fetch" };
const SAVED = { status: "failed", lastStage: "save", external: "unknown" };
const DONE = { status: "succeeded" };
const AT_ONE = { schedule: { cron: "0 1 * * *", timeZone: "UTC" }, period: { unit: "day", offset: 0 } };

// No sender runs here, so nothing is sent: the tests read the outbox.
const channels: Record<string, string> = {};
beforeAll(async () => {
  setSealingSecret("a secret for this test");
  const rules = { en: {}, ja: { locale: "ja", timeZone: "Asia/Tokyo" }, lead: { audience: "lead" } };
  for (const [name, own] of Object.entries(rules)) {
    const input = channelInput.parse({ name, kind: "webhook", settings: { url: "http://127.0.0.1/" }, rules: own });
    await createChannel(ADMIN, input, at(0));
    channels[name] = (await read().channel.findFirstOrThrow({ where: { name } })).id;
  }
});

async function person(name: string, role: Role = "responder"): Promise<Person> {
  const { id } = await write((tx) => addUser(tx, { name, role, email: `${randomUUID()}@example.com` }, at(0)));
  return { kind: "person", id, name, role };
}

async function newJob(job: string, definition: object = {}) {
  await defineJob(ADMIN, job, definition, at(0));
  const key = (period = "a") => ({ job, period });
  const versioned = async (minute: number, period = "a") => ({
    ...key(period),
    version: (await readDecision(ADMIN, key(period), at(minute))).version,
  });
  return {
    key,
    versioned,
    record: (minute: number, fields: object) => {
      const record = { ...key(), runId: "first", lastSeenAt: at(minute).toISOString(), ...fields };
      return write((tx) => storeRecords(tx, [{ actor: ADMIN, records: [record] }], at(minute)));
    },
    close: async (minute: number, as: "skipped" | "by_hand", period = "a") =>
      closePeriod(ADMIN, { ...(await versioned(minute, period)), as, reason: "test" }, at(minute)),
    alerts: async (minute = 0) => (await listAlerts(ADMIN, { job, limit: 100 }, at(minute))).items,
    /** Each as `minute event`. */
    told: async () =>
      (await read().notice.findMany({ where: { job }, orderBy: { id: "asc" } })).map(
        (notice) => `${minuteOf(notice.at)} ${notice.event}`,
      ),
    async messages(channel = "en") {
      const rows = await read().delivery.findMany({ where: { channelId: channels[channel] }, orderBy: { id: "asc" } });
      return rows.map((row) => JSON.parse(row.content)).filter(({ about }) => about.job === job);
    },
  };
}

test("a failure reported three times is one alert, which says what not to do and holds no log or note", async () => {
  const job = await newJob("report");
  for (const minute of [1, 2, 3]) await job.record(minute, { ...SAVED, reason: "PRIVATE", log: "PRIVATE" });
  await addNote(ADMIN, { ...job.key(), text: "PRIVATE" }, at(4));
  expect(await job.alerts(4)).toMatchObject([{ status: "calling", openPeriods: 1, nextAt: at(16).toISOString() }]);
  expect(await job.told()).toEqual(["1 opened"]);
  await pass(16);
  const [english, japanese] = [await job.messages(), await job.messages("ja")];
  expect(english[0]).toMatchObject({
    title: "report: Saved, not notified",
    lines: [
      "The result was saved. It is not known whether “notify” sent anything.",
      "Do not rerun the whole job: the result is already saved.",
      "Period a, since 2026-10-02 00:01 (UTC).",
    ],
    link: { path: "/decision?job=report&period=a" },
  });
  expect(japanese[0].lines).toEqual([
    "成果物は保存済みです。「通知」で送信されたかどうかは分かりません。",
    "保存済みです。最初からやり直さないでください。",
    "対象期間: a／2026-10-02 09:01 (Asia/Tokyo) から",
  ]);
  expect(JSON.stringify([english, japanese])).not.toContain("PRIVATE");
});

test("the verdict, the alert and its message are stored together or not at all", async () => {
  const job = await newJob("atomic");
  const attempt = write(async () => {
    await job.record(1, FAILED);
    expect(await job.told()).toEqual(["1 opened"]);
    throw new Error("The commit failed.");
  });
  await expect(attempt).rejects.toThrow("The commit failed.");
  expect([await job.alerts(), await job.told(), await job.messages()]).toEqual([[], [], []]);
});

test("a job has one open alert, by a constraint; only a worse stop is told, and it closes with the last", async () => {
  const job = await newJob("many");
  await Promise.all(["a", "b", "c"].map((period) => job.record(1, { ...FAILED, period })));
  await job.record(2, { ...SAVED, period: "d" });
  expect(await job.alerts(2)).toMatchObject([{ openPeriods: 4, period: "d" }]);
  const [row] = await read().alert.findMany({ where: { id: (await job.alerts())[0]!.id } });
  await expect(write((tx) => tx.alert.create({ data: { ...row!, id: "second" } }))).rejects.toThrow(/unique/i);

  for (const period of ["a", "b", "c"]) await job.record(3, { ...DONE, period, runId: "second" });
  await job.close(4, "skipped", "d");
  expect(await job.told()).toEqual(["1 opened", "2 opened", "4 recovered"]);
  const [, worse, ending] = await job.messages();
  expect(worse.title).toBe("Got worse. many: Saved, not notified");
  expect(worse.lines).toContain("This job has 3 more open stops.");
  expect(ending).toMatchObject({
    title: "Closed, with work skipped: many",
    lines: ["The run reported success: 3 periods", "Skipped: 1 period"],
  });
  await job.record(5, { ...FAILED, period: "e" });
  expect((await job.alerts(5)).map(({ status }) => status)).toEqual(["calling", "closed"]);
});

test("a stop that nobody takes is repeated, goes to the lead, and then to the lead once a day", async () => {
  const job = await newJob("ignored");
  await job.record(0, FAILED);
  for (const minute of [14, 15, 29, 30, 45, 59, 60, 600, DAY + 59, DAY + 60]) await pass(minute);
  await job.close(DAY + 61, "by_hand");
  await pass(5 * DAY);
  expect((await job.told()).join(", ")).toBe(
    "0 opened, 15 reminder, 30 reminder, 45 reminder, 60 escalated, 1500 escalated, 1501 recovered",
  );
  expect((await job.messages("lead")).map(({ title }) => title)).toEqual([
    "Escalated: nobody has taken this. ignored: Could not get the input",
    "Escalated: nobody has taken this. ignored: Could not get the input",
    "Closed by a person: ignored",
  ]);
});

test("after the server was down it goes straight to the lead, and the next night's stop pages again", async () => {
  const job = await newJob("nightly");
  await job.record(0, FAILED);
  await pass(300);
  await job.record(DAY, { ...FAILED, period: "b" });
  expect(await job.told()).toEqual(["0 opened", "300 escalated", "1440 opened"]);
  expect(await job.alerts()).toHaveLength(1);
});

test("the intervals can be set, and a bad one is named", async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("RESUMEGATE_REMIND_SECONDS", "60").stubEnv("RESUMEGATE_ESCALATE_SECONDS", "600");
  const job = await newJob("hasty");
  await job.record(0, FAILED);
  for (let minute = 1; minute <= 11; minute += 1) await pass(minute);
  expect(await job.told()).toEqual(["0 opened", "1 reminder", "2 reminder", "3 reminder", "10 escalated"]);
  vi.stubEnv("RESUMEGATE_CALM_SECONDS", "soon");
  expect(alertDelays).toThrow(/RESUMEGATE_CALM_SECONDS.*whole number/);
});

test("taking ends the reminders and closes nothing; a later stop and giving back both call again", async () => {
  const [aki, ben] = [await person("Aki"), await person("Ben")];
  const job = await newJob("taken");
  for (const period of ["a", "b"]) await job.record(0, { ...FAILED, period });
  const before = await job.versioned(1);
  expect(await takeStop(aki, job.key(), at(1))).toEqual({ stops: 2 });
  expect(await takeStop(aki, job.key(), at(1))).toEqual({ stops: 0 });
  await expect(takeStop(ben, job.key(), at(2))).rejects.toThrow("Aki has this stop");
  await expect(releaseStop(ben, job.key(), at(2))).rejects.toThrow("Only Aki or a lead");
  await pass(120);
  expect(await readDecision(ADMIN, job.key(), at(120))).toMatchObject({ ...before, state: "stopped_at_input" });
  expect(await readAttention(ben, job.key("b"), at(120))).toMatchObject({
    owner: { name: "Aki" },
    alert: { status: "taken" },
    told: [
      { channel: "en", at: null },
      { channel: "ja", at: null },
    ],
  });

  await job.record(121, { ...FAILED, period: "c" });
  expect(await takeStop(ben, { ...job.key(), takeOver: true }, at(122))).toEqual({ stops: 3 });
  expect(await releaseStop(ben, job.key(), at(123))).toEqual({ stops: 3 });
  await pass(138);
  expect((await job.messages()).map(({ title }) => title.replace("taken: Could not get the input", "…"))).toEqual([
    "…",
    "Aki is on it. …",
    "…",
    "Ben is on it. …",
    "Needs a new assignee. …",
    "Reminder: not taken yet. …",
  ]);
});

test("a taken stop that sits for a day goes to the lead, and one whose owner is removed is given back", async () => {
  const leaver = await person("Leaver");
  const job = await newJob("sitting");
  await job.record(0, FAILED);
  await takeStop(leaver, job.key(), at(1));
  for (const minute of [DAY, DAY + 1, DAY + 2]) await pass(minute);
  expect(await job.messages("lead")).toMatchObject([
    { title: expect.stringContaining("Escalated: taken, but still open") },
  ]);
  await removeUser(ADMIN, leaver.id, at(DAY + 3));
  for (const minute of [DAY + 3, DAY + 18]) await pass(minute);
  expect(await job.told()).toEqual(["0 opened", "1 taken", "1441 escalated", "1443 opened", "1458 reminder"]);
  expect((await readAttention(ADMIN, job.key(), at(DAY + 18))).owner).toBeNull();
});

test("a hand-off gives the stop an owner, and so ends the reminders", async () => {
  const job = await newJob("handed");
  await job.record(0, FAILED);
  const { id } = await person("Next");
  const account = { id, userId: id, accountId: id, providerId: "credential", createdAt: at(0), updatedAt: at(0) };
  await write((tx) => tx.account.create({ data: account }));
  await handOff(ADMIN, { ...job.key(), to: id, condition: "The input is back" }, at(1));
  await pass(120);
  expect(await job.alerts(120)).toMatchObject([{ status: "taken", owners: ["Next"], remindedAt: null }]);
});

test("a resume is no recovery: it is told if it comes to nothing, even of a taken stop", async () => {
  const job = await newJob("resumed");
  await job.record(0, FAILED);
  await takeStop(ADMIN, job.key(), at(1));
  const key = await job.versioned(1);
  for (const item of ["not_running", "input_ready"]) await giveAnswer(ADMIN, { ...key, item, answer: "yes" }, at(2));
  await orderResume(ADMIN, { ...key, fromStage: "fetch", reason: "test" }, at(3));
  await pass(60);
  expect(await job.alerts(60)).toMatchObject([{ status: "running" }]);
  await pass(200);
  expect(await job.told()).toEqual(["0 opened", "1 taken", "200 opened"]);
  expect((await job.messages()).at(-1).title).toMatch(/^Still stopped after a resume/);
});

test("a missed start pages at its deadline and recovers with the run's end; an early start pages nobody", async () => {
  const [late, early] = [await newJob("late", AT_ONE), await newJob("early", AT_ONE)];
  await early.record(59.2, { ...DONE, period: undefined });
  for (const minute of [65, 65.01]) await pass(minute);
  await late.record(70, { status: "running", period: undefined });
  await pass(100);
  await late.record(101, { ...DONE, period: undefined });
  expect(await late.told()).toEqual(["65 opened", "101 recovered"]);
  expect((await late.messages())[1]).toMatchObject({ title: "Recovered: late", about: { state: "ok" } });
  expect(await early.alerts()).toEqual([]);
});

test("records that come late by design hold the page back, but a reported failure does not wait", async () => {
  const definition = { ...AT_ONE, lateSeconds: 7200 };
  const [arrives, never, fails] = await Promise.all(["arrives", "never", "fails"].map((n) => newJob(n, definition)));
  await pass(66);
  expect(await never!.alerts(66)).toMatchObject([{ status: "held", raisedAt: null, nextAt: at(185).toISOString() }]);
  await arrives!.record(100, { ...DONE, period: "2026-10-02" });
  await fails!.record(100, { ...FAILED, period: "2026-10-02" });
  expect(await fails!.told()).toEqual(["100 opened"]);
  for (const minute of [184, 185]) await pass(minute);
  expect([await arrives!.told(), await never!.told()]).toEqual([[], ["185 opened"]]);
  expect(await arrives!.alerts()).toMatchObject([{ status: "closed" }]);
});

test("a job that waits for the summary, or is paused, pages nobody until that changes", async () => {
  const [quiet, paused] = [await newJob("quiet", { alerts: "summary" }), await newJob("paused")];
  await pauseJob(ADMIN, "paused", { reason: "Moving hosts" }, at(0));
  for (const job of [quiet, paused]) await job.record(1, FAILED);
  await pass(120);
  expect([...(await quiet.alerts(120)), ...(await paused.alerts(120))]).toMatchObject([
    { status: "summary", raisedAt: null },
    { status: "paused", raisedAt: null },
  ]);
  await defineJob(ADMIN, "quiet", { alerts: "page" }, at(121));
  await unpauseJob(ADMIN, "paused", at(121));
  await pass(135);
  expect([await quiet.told(), await paused.told()]).toEqual([["135 opened"], ["135 opened"]]);
});

test("imported history never pages, then or later; live news of it does", async () => {
  const job = await newJob("imported");
  const rows = [
    { ...job.key("a"), runId: "first", ...FAILED, lastSeenAt: at(-DAY).toISOString() },
    { ...job.key("b"), runId: "first", status: "running", lastSeenAt: at(0).toISOString() },
  ];
  await importFile(ADMIN, Buffer.from(JSON.stringify(rows)), { dryRun: false }, at(1));
  await addNote(ADMIN, { ...job.key(), text: "Seen" }, at(2));
  await pass(200);
  expect((await readDecision(ADMIN, job.key("b"), at(200))).reason).toBe("silent");
  expect(await job.alerts()).toEqual([]);
  await job.record(201, { ...FAILED, runId: "second" });
  expect(await job.told()).toEqual(["201 opened"]);
});

test("slots that a definition reaches back for page nobody, and the next one does", async () => {
  const since = at(-3 * DAY).toISOString();
  const [fresh, older] = [await newJob("backdated", { ...AT_ONE, since }), await newJob("scheduled later")];
  expect((await readDecision(ADMIN, fresh.key("2026-10-01"), at(1))).state).toBe("not_started");
  await defineJob(ADMIN, "scheduled later", { ...AT_ONE, since } as object, at(600));
  expect((await readDecision(ADMIN, older.key("2026-10-02"), at(600))).state).toBe("not_started");
  expect([await fresh.alerts(), await older.alerts()]).toEqual([[], []]);
  await pass(66);
  expect(await fresh.alerts(66)).toMatchObject([{ period: "2026-10-02", openPeriods: 1 }]);
});

test("a refused start pages nobody, and two runs at once page once", async () => {
  const job = await newJob("twice");
  await job.record(1, { status: "running" });
  await job.record(2, { status: "refused", runId: "second" });
  expect(await job.alerts()).toEqual([]);
  for (const minute of [3, 4]) await job.record(minute, { status: "running", runId: "third" });
  await pass(30);
  expect(await job.messages()).toMatchObject([{ title: "twice: Started twice" }]);
});

test("a failure that arrives after a later success has covered it pages nobody", async () => {
  const job = await newJob("covered", { catchUp: "latest" });
  await job.record(10, { ...DONE, period: "b" });
  await job.record(11, { ...FAILED, lastSeenAt: at(5).toISOString() });
  expect(await job.told()).toEqual([]);
});

test("a thousand jobs can stop in one commit, and recover in one", async () => {
  for (const [minute, fields] of [FAILED, DONE].entries()) {
    const records = Array.from({ length: 1000 }, (_, n) => ({
      job: `crowd ${n}`,
      period: "a",
      runId: `run ${minute}`,
      ...fields,
    }));
    await write((tx) => storeRecords(tx, [{ actor: ADMIN, records }], at(minute)));
  }
  for (const event of ["opened", "recovered"])
    expect(await read().notice.count({ where: { event, job: { startsWith: "crowd" } } })).toBe(1000);
});

// Last, because these jobs would miss a slot for every five minutes of the other tests' days.
test.each(["each", "latest"])("a five-minute job failing every other time is one alert (%s)", async (catchUp) => {
  const job = await newJob(`flaps ${catchUp}`, { schedule: { cron: "*/5 * * * *", timeZone: "UTC" }, catchUp });
  for (let minute = 0; minute <= 160; minute += 5) {
    const failing = minute < 120 && minute % 10 === 0;
    await job.record(minute, { ...(failing ? FAILED : DONE), period: undefined, runId: `run ${minute}` });
    await pass(minute + 1);
    if (minute < 120) expect(await job.alerts(minute)).toMatchObject([{ closedAt: null }]);
  }
  const events = (await job.told()).map((told) => told.split(" ")[1]).join(" ");
  expect(events).toMatch(/^opened( reminder){1,3} escalated( recovered)?$/);
  expect(await job.alerts(161)).toMatchObject([
    catchUp === "each" ? { openPeriods: 12 } : { closedAt: at(146).toISOString(), endings: { superseded: 12 } },
  ]);
});

test("a failed run's alert gives its exit code and its host", async () => {
  const job = await newJob("exit code");
  await job.record(1, { ...FAILED, exitCode: 23, host: "batch-1" });
  expect((await job.messages())[0].lines).toContain("Exit code 23. Host: batch-1.");
  expect((await job.messages("ja"))[0].lines).toContain("終了コード: 23 ホスト: batch-1");
});

test("a dropped start is a stop at once, and its alert names the cause", async () => {
  const job = await newJob("dropped", { ...AT_ONE, lateSeconds: 7200 });
  const refusal = { cause: "done", period: "2026-10-01", expectedAt: at(60 - DAY).toISOString() };
  const start = { status: "refused", period: "2026-10-02", startedAt: at(61).toISOString() };
  await job.record(61, { ...start, refusal: { ...refusal, dropped: true } });
  // The host tells of the same start later, and knows less.
  await job.record(62, { ...start, refusal });
  expect(await readDecision(ADMIN, job.key("2026-10-02"), at(62))).toMatchObject({ reason: "start_refused" });
  expect(await job.told()).toEqual(["61 opened"]);
  const [[english], [japanese]] = [await job.messages(), await job.messages("ja")];
  expect(english.title).toBe("dropped: Start refused");
  expect(english.lines).toContain(
    "It was launched on Friday 2 Oct 01:01 (UTC), but its scheduled time is Thursday 1 Oct 01:00, and that period is already done.",
  );
  expect(japanese.lines.join()).toMatch(/10月2日金曜日 01:01.*10月1日木曜日 01:00.*完了済み/);
});

test("with no due time, a refusal is a stop only if it was dropped or gave no code", async () => {
  const job = await newJob("unscheduled refusals");
  const refusal = { cause: "other_period_running", period: "z" };
  await job.record(1, { status: "refused", refusal: { ...refusal, by: "terminal" } });
  expect(await job.alerts()).toEqual([]);
  await job.record(2, { status: "refused", period: "b" });
  await job.record(3, { status: "refused", period: "c", refusal: { ...refusal, dropped: true } });
  const reasons = ["a", "b", "c"].map(async (period) => (await readDecision(ADMIN, job.key(period), at(4))).reason);
  expect(await Promise.all(reasons)).toEqual(["no_runs", "start_refused", "start_refused"]);
});

const POLLER = { stages: [{ name: "run", kind: "save", repeatSafe: "same_result" }], catchUp: "latest", alertAfter: 3 };

test("stops that alertAfter holds back bring no reminder and no recovery", async () => {
  const job = await newJob("held back", POLLER);
  for (const minute of [1, 2]) await job.record(minute, { status: "failed", period: `p${minute}` });
  await pass(2 * DAY);
  expect(await readAttention(ADMIN, job.key("p2"), at(2 * DAY))).toMatchObject({ alert: null, alertAfter: 3 });
  await job.record(2 * DAY, DONE);
  await pass(3 * DAY);
  expect([await job.told(), await job.alerts()]).toEqual([[], []]);
});

test.each([
  ["a cron schedule", { cron: "0 1-3 2 10 *", timeZone: "UTC" }],
  ["an interval", { everySeconds: 3600 }],
])("alertAfter counts the starts that %s has missed", async (name, schedule) => {
  const job = await newJob(`missed by ${name}`, { ...POLLER, schedule, since: at(1).toISOString() });
  for (const minute of [70, 131]) await pass(minute);
  expect(await job.told()).toEqual([]);
  await pass(192);
  expect(await job.told()).toEqual(["192 opened"]);
  await pauseJob(ADMIN, job.key().job, {}, at(193));
});

/** A mailer whose run has begun at minute 1. */
async function newMailer(name: string, definition: object = {}) {
  const job = await newJob(name, { ...MAILER, ...definition });
  await job.record(1, { status: "running", startedAt: at(1).toISOString() });
  let from = 0;
  return {
    ...job,
    async tell(minute: number, ...parts: ItemChange[][]) {
      const input = { ...job.key(), runId: "first", from, changes: parts.flat() };
      ({ through: from } = await takeItemChanges(ADMIN, input, at(minute)));
    },
    rule: async (minute: number, ruling: ItemRuling, ids: string[]) =>
      ruleOnItems(ADMIN, { ...(await job.versioned(minute)), stage: "mail", ruling, ids }, at(minute)),
  };
}

test("a batch pages once with its counts and no ID, and each later message has the counts of its own time", async () => {
  const job = await newMailer("invoices", { silenceSeconds: 120 });
  await job.tell(1, mailer.lists(500), mailer.reserves(1, 320));
  for (const first of [1, 101, 201]) await job.tell(1, mailer.tries("done", first, first + 99));
  expect(await job.told()).toEqual([]);
  expect(await read().auditEntry.findMany({ where: { job: "invoices" } })).toMatchObject([{ action: "job.defined" }]);

  await pass(4);
  await handOff(ADMIN, { ...job.key(), to: (await person("Day")).id, condition: "Ask" }, at(4));
  const [{ snapshot }] = (await readDecision(ADMIN, job.key(), at(4))).handoffs as [HandoffView];
  expect(snapshot.unknown[0]).toMatchObject({ batch: { done: 0, inDoubt: 20, notTried: 180 } });
  // The host comes back with its journal.
  await job.tell(5, mailer.tries("done", 301, 311), mailer.tries("in_doubt", 312), mailer.ends());
  await pass(19);
  await job.rule(20, "yes", customers(312));
  await closePeriod(ADMIN, { ...(await job.versioned(21)), as: "by_hand", reason: "test", leaveOut: 188 }, at(21));

  expect(await job.told()).toEqual(["4 opened", "4 handoff", "4 handoff", "19 reminder", "21 recovered"]);
  const [opened, handedOff, reminder, closed] = await job.messages();
  expect(opened.lines.slice(2, 4)).toEqual([
    "Items of “mail”: 300 sent, 20 in doubt, 180 not tried.",
    expect.stringMatching(/^These counts are from the host's last report/),
  ]);
  expect(reminder.lines).toContain("Items of “mail”: 311 sent, 1 in doubt, 188 not tried.");
  expect(reminder.lines.join()).not.toContain("These counts");
  expect(reminder.about.items).toEqual([
    { stage: "mail", total: 500, done: 311, inDoubt: 1, refused: 0, notTried: 188, leftOut: 0, vanished: 0 },
  ]);
  expect(closed.lines).toContain("Items of “mail”: 312 sent, 188 left out.");
  const japanese = await job.messages("ja");
  expect(japanese[2].lines).toContain("「mail」のアイテム: 送信済み311件、結果不明1件、未着手188件");
  expect(JSON.stringify([opened, handedOff, reminder, closed, japanese])).not.toContain("customer");
});

test("leaving items out pages nobody, though the stop then counts as one that may have written", async () => {
  const job = await newMailer("all refused");
  await job.tell(1, mailer.lists(20), mailer.reserves(1, 10), mailer.tries("refused", 1, 5), mailer.ends());
  await job.record(2, { ...MAILER_FAILED, effects: [{ stage: "mail", state: "not_done" }] });
  const phase = async () =>
    (await read().period.findFirstOrThrow({ where: { job: { name: "all refused" } } })).alertPhase;
  expect(await phase()).toBe("failed");
  await job.rule(3, "leave_out", customers(1, 5));
  expect([await phase(), await job.told()]).toEqual(["wrote", ["2 opened"]]);
});
