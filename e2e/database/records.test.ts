import { describe, expect, test } from "vitest";
import { ago, newJob, newStop, periodOf, periodsOf, timedOut, useServer } from "../support/stops";

const server = useServer();
const send = (body: unknown) => server.api("POST", "/records", { body });
const jobExists = async (job: string) => (await server.api("GET", `/jobs/${encodeURIComponent(job)}`)).status !== 404;

test("one failure reported three times is one record", async () => {
  const record = { job: "thrice", runId: "a", ...timedOut() };
  expect((await send([record, record])).json).toEqual({ accepted: 1, duplicates: 1, warnings: [] });
  expect((await send(record)).json).toMatchObject({ accepted: 0, duplicates: 1 });
  expect(await periodsOf(server, "thrice")).toMatchObject([{ period: "a", version: 1, jobConfirmed: false }]);
});

test("with no time of its own, the same record again is a duplicate only if it tells nothing", async () => {
  const job = await newJob(server);
  const accepted = async (fields: object) => (await job.record(fields)).accepted;
  const end = (external: string) => accepted({ status: "failed", lastStage: "save", external });
  expect([await accepted({ status: "running" }), await accepted({ status: "running" })]).toEqual([1, 1]);
  expect([await end("unknown"), await end("unknown"), await end("not_done"), await end("unknown")]).toEqual([
    1, 0, 1, 1,
  ]);
  expect(await job.verdict()).toBe("saved_not_notified/delivery_unknown");
});

test("senders that race about new jobs and one run lose nothing", async () => {
  const records = Array.from({ length: 120 }, (_, at) => ({
    job: `race ${at % 3}`,
    runId: "a",
    status: "running",
    lastSeenAt: ago(at),
    exitCode: at,
  }));
  const replies = await Promise.all(records.map(send));
  expect(replies.filter(({ json }) => json.accepted === 1)).toHaveLength(120);
  for (const at of [0, 1, 2]) expect(await periodOf(server, `race ${at}`, "a").records()).toHaveLength(40);
});

test("a thousand records are stored at once, and are duplicates the next time", async () => {
  const records = Array.from({ length: 1000 }, (_, at) => ({
    job: `bulk ${at}`,
    runId: "a",
    status: "succeeded",
    lastSeenAt: "2026-01-01T00:00:00Z",
  }));
  expect([(await send(records)).json.accepted, (await send(records)).json.duplicates]).toEqual([1000, 1000]);
});

describe("bad input names its field and stores nothing", () => {
  const good = { job: "never stored", runId: "a" };
  test.each([
    ["malformed JSON", '{"job": "never stored",', 400, "body"],
    ["bytes that are not UTF-8", new Uint8Array([0x22, 0x93, 0xfa, 0x22]), 400, "body"],
    ["no run ID", JSON.stringify({ job: good.job }), 400, "runId"],
    ["a time without an offset", JSON.stringify({ ...good, startedAt: "2026-10-03T09:00:00" }), 400, "startedAt"],
    ["a day that does not exist", JSON.stringify({ ...good, lastSeenAt: "2026-02-30T09:00:00Z" }), 400, "lastSeenAt"],
    ["one bad record among good ones", JSON.stringify([good, { ...good, input: { rows: -1 } }]), 400, "1.input.rows"],
    ["NUL in a name", JSON.stringify({ ...good, period: "a\0b" }), 400, "period"],
    ["a job named ..", JSON.stringify({ ...good, job: "．．" }), 400, "job"],
    ["1,001 records", JSON.stringify(Array(1001).fill(good)), 400, "body"],
    ["a body over 5 MB", JSON.stringify({ ...good, log: "x".repeat(5 * 1024 * 1024) }), 413, "body"],
  ])("%s", async (_, raw, status, path) => {
    const reply = await server.api("POST", "/records", { raw });
    expect([reply.status, reply.headers.get("content-type"), reply.json.errors[0].path]).toEqual([
      status,
      "application/problem+json",
      path,
    ]);
    expect(await jobExists(good.job)).toBe(false);
  });
});

test.each([
  "<script>",
  "100%",
  "a%2Fb",
  "日次集計/東京",
  "a;b?c#d",
  "*",
  "__proto__",
  `'); DROP TABLE "Job"; --`,
  "𠮷".repeat(100),
])("the job %s keeps its name", async (job) => {
  const stop = periodOf(server, job, "../x y");
  await stop.record(timedOut());
  expect((await server.ok("GET", stop.jobPath)).name).toBe(job);
  expect(await stop.decision()).toMatchObject(stop.key);
});

test("names are compared after NFKC and trimming, and the first spelling stays", async () => {
  await send([
    { job: "ﾚﾎﾟｰﾄ１", runId: "a" },
    { job: " レポート1 ", runId: "b" },
  ]);
  expect((await periodsOf(server, "レポート１")).map(({ job }) => job)).toEqual(["ﾚﾎﾟｰﾄ１", "ﾚﾎﾟｰﾄ１"]);
});

test("a stage that the job lacks, and a misspelt field, are warned of", async () => {
  const job = await newJob(server);
  const { warnings } = await job.record({ status: "failed", lastStage: "upload", last_stage: "save" });
  expect(warnings).toEqual([expect.stringContaining('"last_stage"'), expect.stringContaining('"upload"')]);
  expect(await job.verdict()).toBe("unknown/contradiction");
});

test("secrets are masked, dirty output is kept, and the log keeps its end", async () => {
  const job = await newJob(server);
  const log = `${"あ".repeat(40_000)}\0 sent with ${await server.jobToken()} THE END`;
  await job.record({ status: "failed", reason: "login of someone@example.com failed: password=hunter2secret", log });
  const [{ report }] = await job.records();
  expect(JSON.stringify(report)).not.toMatch(/someone@|hunter2|rg_[\w-]{43}/);
  expect(report.log).toMatch(/^あ+\uFFFD sent with .* THE END$/);
  expect(Buffer.byteLength(report.log)).toBeGreaterThan(65_530);
  expect(Buffer.byteLength(report.log)).toBeLessThanOrEqual(65_536);
});

test("a voided record stays in the history, counts for nothing, and does not come back when it is sent again", async () => {
  const stop = await newStop(server);
  const wrong = { lastSeenAt: ago(1), lastStage: "upload" };
  await stop.record(wrong);
  const [{ id }] = await stop.records();
  const voidIt = async () => (await server.api("POST", `/records/${id}/void`, { body: { reason: "a typo" } })).status;
  expect([await voidIt(), await voidIt()]).toEqual([200, 409]);
  await stop.record(wrong);
  expect(await stop.verdict()).toBe("saved_not_notified/delivery_unknown");
  expect(await stop.records()).toMatchObject([{ id, voided: { reason: "a typo" } }, { voided: null }]);
  expect(await stop.history()).toEqual(["record.voided"]);
});

test("blanking removes the words everywhere, and leaves the verdict", async () => {
  const job = await newJob(server);
  await job.record({ lastStage: "save", reason: "Mrs Private's card", log: "Mrs Private" });
  await server.ok("POST", `/records/${(await job.records())[0].id}/blank`);
  expect(
    JSON.stringify([await job.decision(), await job.records(), await periodsOf(server, job.key.job)]),
  ).not.toContain("Private");
  expect([await job.verdict(), await job.history()]).toEqual([
    "saved_not_notified/delivery_unknown",
    ["record.blanked"],
  ]);
});

describe("importing a file", () => {
  const csv = (job: string, started = "2026-10-03 09:00") =>
    `Job,Period,Run ID,Started,Last successful stage,Stop reason\n${job},2026-10-01,1,2026-10-02 09:00,notify,\n${job},2026-10-02,2,${started},save,timed out\n`;
  const upload = (raw: string, query = {}) =>
    server.api("POST", "/imports", { raw, query: { timeZone: "Asia/Tokyo", ...query } });

  test("a dry run stores nothing, and importing again adds nothing", async () => {
    const { json } = await upload(csv("sheet"), { dryRun: "true" });
    expect([json.accepted, Date.parse(json.records[1].startedAt), await jobExists("sheet")]).toEqual([
      2,
      Date.parse("2026-10-03T00:00:00Z"),
      false,
    ]);
    expect((await upload(csv("sheet"))).json).toMatchObject({ accepted: 2, duplicates: 0 });
    expect((await upload(csv("sheet"))).json).toMatchObject({ accepted: 0, duplicates: 2 });
    expect((await periodsOf(server, "sheet")).map(({ state }) => state)).toEqual(["ok", "saved_not_notified"]);
  });

  test("one bad row refuses the file", async () => {
    const { status, json } = await upload(csv("bad sheet", "soon"));
    expect([status, json.detail, await jobExists("bad sheet")]).toEqual([
      400,
      expect.stringMatching(/3.*Started.*soon/s),
      false,
    ]);
    expect((await upload(csv("bad sheet"), { timeZone: "Tokyo" })).json.errors[0].path).toBe("timeZone");
  });

  test("with no zone given, a time takes its job's", async () => {
    const { key } = await newJob(server, { schedule: { cron: "0 9 * * *", timeZone: "America/New_York" } });
    const { json } = await upload(csv(key.job), { timeZone: "", dryRun: "true" });
    expect(Date.parse(json.records[1].startedAt)).toBe(Date.parse("2026-10-03T13:00:00Z"));
  });
});

test("every record that was answered 200 survives kill -9 straight after it", async () => {
  for (const round of [1, 2, 3]) {
    const job = `killed ${round}`;
    const acknowledged: string[] = [];
    const sender = async (name: number) => {
      for (let at = 0; at < 100; at += 1) {
        const runId = `${name}-${at}`;
        if ((await send({ job, runId, status: "succeeded" })).status === 200) acknowledged.push(runId);
        if (acknowledged.length >= round * 15) await server.kill("SIGKILL");
      }
    };
    await Promise.allSettled([1, 2, 3, 4, 5, 6].map(sender));
    await server.restart();
    expect(acknowledged.length).toBeGreaterThanOrEqual(round * 15);
    expect((await periodsOf(server, job)).map(({ period }) => period)).toEqual(expect.arrayContaining(acknowledged));
  }
});
