import { writeFileSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "csv-parse/sync";
import { describe, expect, onTestFinished, test } from "vitest";
import { type TestServer, startServer } from "../support/server";
import { ago, periodOf, periodsOf, useServer } from "../support/stops";
import { typedCommand } from "../support/typed-command";

const server = useServer();
const HEADER = "Job,Period,Run ID,Started,Last seen,Last successful stage,External operation,Stop reason\n";
const upload = (raw: any, query = {}, to = server) =>
  to.ok("POST", "/imports", { raw, query: { timeZone: "Asia/Tokyo", ...query } });
const call = (path: string, query = {}, init: RequestInit = {}, to: TestServer = server) =>
  fetch(`${to.url}/api/v1${path}?${new URLSearchParams(query)}`, {
    ...init,
    headers: { authorization: `Bearer ${to.adminToken}` },
  });
const download = async (path: string, query = {}, from = server) =>
  Buffer.from(await (await call(path, query, {}, from)).arrayBuffer());
async function events(body: string, query = {}) {
  const reply = await call("/imports", { timeZone: "Asia/Tokyo", detail: "true", ...query }, { method: "POST", body });
  return (await reply.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
const detail = async (body: string, query = {}) => (await events(body, query)).at(-1).result;
const manyRows = (job: string, count: number) =>
  Array.from(
    { length: count },
    (_, at) => `${job},p${at},r${at},2026-10-03 09:00,2026-10-03 09:04,notify,confirmed,\n`,
  ).join("");

test("the answer keeps its shape, and a preview's detail has only the first records", async () => {
  const sheet = HEADER + manyRows("shape", 30) + manyRows("shape", 1);
  const dry = await upload(sheet, { dryRun: "true" });
  expect({ ...dry, records: dry.records.length }).toEqual({ accepted: 30, duplicates: 1, warnings: [], records: 31 });
  expect((await detail(sheet, { dryRun: "true" })).records).toHaveLength(20);
  const steps = (await events(sheet)).flatMap(({ progress }) => progress?.step ?? []);
  expect([...new Set(steps)]).toEqual(["opening", "reading", "comparing", "storing"]);
  expect(await upload(sheet + manyRows("shape", 31))).toEqual({ accepted: 1, duplicates: 61, warnings: [] });
  expect(JSON.stringify(await server.ok("GET", "/jobs/shape"))).toContain('"via":"by_hand"');
});

test("a bad last row stores nothing of a file that takes several commits", async () => {
  const raw = `${HEADER}${manyRows("bad end", 1200)}bad end,p,r,teatime,,,,\n`;
  const { status, json } = await server.api("POST", "/imports", { raw, query: { timeZone: "UTC" } });
  expect([status, json.detail]).toEqual([400, expect.stringMatching(/1202.*Started/)]);
  expect((await server.api("GET", "/jobs/bad end")).status).toBe(404);
});

test("a file whose columns are unknown is refused with its layout, and read once they are mapped", async () => {
  const sheet = "Chore,Run ID,Colour\nmapped,1,red\n";
  const refused = await events(sheet);
  expect(refused.find(({ layout }) => layout).layout.missing).toEqual(["job"]);
  expect(refused.at(-1).problem.code).toBe("bad_input");
  const mapping = JSON.stringify({ Chore: "job", Colour: null });
  expect(await upload(sheet, { mapping, dryRun: "true" })).toMatchObject({
    warnings: [],
    records: [{ job: "mapped" }],
  });
  for (const bad of ["{", '{"Chore":"nothing"}'])
    expect((await server.api("POST", "/imports", { raw: sheet, query: { mapping: bad } })).json.detail).toMatch(
      /^mapping/,
    );
});

describe("a corrected row", () => {
  const row = (job: string, rest: string, key = "2026-10-02,1") => `${HEADER}${job},${key},2026-10-03 09:00,${rest}\n`;
  const SENT = "2026-10-03 09:04,notify,confirmed,";
  const UNSENT = "2026-10-03 09:04,save,not_done,refused";

  test("is offered for voiding until a person voids it, and a void row stays void", async () => {
    const period = periodOf(server, "fix", "2026-10-02");
    await upload(row("fix", SENT));
    expect((await upload(row("fix", UNSENT))).warnings).toEqual([expect.stringContaining("replace 1 of")]);
    expect((await period.records()).map(({ voided }: any) => voided)).toEqual([null, null]);

    const { accepted, corrections } = await detail(row("fix", UNSENT));
    expect([accepted, corrections[0].changes[0]]).toEqual([0, { field: "lastStage", from: "notify", to: "save" }]);
    expect((await detail(row("fix", SENT))).corrections).toEqual([]);
    await server.ok("POST", `/records/${corrections[0].recordId}/void`, { body: { reason: "corrected" } });
    expect(await period.verdict()).toBe("saved_not_notified/not_delivered");
    expect((await detail(row("fix", UNSENT))).corrections).toEqual([]);
    expect((await upload(row("fix", SENT))).warnings).toEqual([expect.stringContaining("stays void")]);
  });

  test.each([
    ["period", "2026-10-01,1"],
    ["runId", "2026-10-02,7"],
  ])("can have another %s, unless the file still has the first", async (field, key) => {
    await upload(row(field, SENT));
    expect((await detail(row(field, SENT, key), { dryRun: "true" })).corrections).toMatchObject([
      { period: "2026-10-02", runId: "1", changes: [{ field }] },
    ]);
    expect((await detail(row(field, SENT, key) + row(field, SENT).slice(HEADER.length))).corrections).toEqual([]);
  });

  test("is not a later state of the run, nor anything that the job itself reported", async () => {
    await upload(row("later", "2026-10-03 09:01,fetch,,"));
    expect(await detail(row("later", SENT))).toMatchObject({ accepted: 1, corrections: [] });
    await periodOf(server, "live", "2026-10-02").record({ runId: "1", lastStage: "notify", external: "confirmed" });
    expect(await detail(row("live", UNSENT))).toMatchObject({ accepted: 1, corrections: [] });
  });
});

test.each(["en", "ja"])("the template in %s imports with no warning", async (language) => {
  expect(await upload(await download("/imports/template", { language }), { dryRun: "true" })).toMatchObject({
    warnings: [],
    records: [{ period: "2026-10-02", lastStage: "save", external: "unknown", nextOwner: expect.any(String) }],
  });
});

describe.each(["csv", "jsonl"])("an export as %s", (format) => {
  const job = `=export ${format}`;
  const AWKWARD = [
    "=1+1",
    "'=1+1",
    "'",
    "-",
    "なし",
    "none",
    " @x ",
    '"a",\r\nb\n',
    "＝１",
    "\t",
    "0041",
    "\uFEFFx",
    "x".repeat(5000),
  ];
  const verdicts = async (from: TestServer) =>
    (await periodsOf(from, job)).map(({ period, state, reason }) => [period, state, reason]).sort();

  test("adds nothing to its own install, and gives an empty one the same records and verdicts", async () => {
    const body = [
      ...AWKWARD.map((reason, at) => ({
        period: `awkward ${at}`,
        runId: "００７",
        reason,
        log: reason,
        input: { id: reason.slice(0, 9), rows: 0, emptyConfirmed: false },
      })),
      {
        period: "2026/10",
        runId: "1E+10",
        status: "succeeded",
        exitCode: -1,
        costUsd: 1e-7,
        artifact: {},
        notes: ["=a"],
        notepad: { b: "1", a: "" },
      },
      {
        period: "03/04/2026",
        runId: "-",
        status: "running",
        lastSeenAt: ago(86_400),
        effects: [{ key: "+k", state: "unknown" }],
      },
      // The same words twice, with no time, are news.
      ...["unknown", "not_done", "unknown"].map((external) => ({
        period: "again",
        runId: "1",
        status: "failed",
        lastStage: "save",
        external,
      })),
      { period: "own stage", runId: "1", status: "succeeded", lastStage: "mail" },
      {
        period: "its own stages",
        runId: "1",
        status: "succeeded",
        lastStage: "upload",
        stages: [{ name: "upload", kind: "save" }],
        artifact: { location: "out.tar", bytes: 1204 },
        leftRunning: 2,
        usedWorkFolder: false,
        skippedBy: "lock",
      },
      { period: "refused", runId: "1", status: "refused", refusal: { cause: "done", period: "again", dropped: true } },
      { period: "void", runId: "1", status: "failed" },
      { period: "void", runId: "1", status: "succeeded" },
    ].map((record) => ({ job, ...record }));
    const stages = [
      { name: "dump", kind: "input" },
      { name: "save", kind: "save" },
      { name: "mail", kind: "external" },
    ];
    await server.ok("PUT", `/jobs/${encodeURIComponent(job)}`, { body: { stages } });
    await server.ok("POST", "/records", { body });
    await server.ok("POST", `/records/${(await periodOf(server, job, "void").records())[0].id}/void`, {
      body: { reason: "wrong" },
    });
    await server.ok("POST", `/records/${(await periodOf(server, job, "awkward 4").records())[0].id}/blank`);
    await server.ok("POST", "/records", { body: { job, period: "awkward 4", runId: "2", reason: "なし" } });

    const file = await download("/records/export", { job, format });
    for (const field of ["stages", "refusal", "leftRunning", "usedWorkFolder", "1204"])
      expect(String(file)).toContain(field);
    const count = body.length;
    expect(await upload(file)).toEqual({ accepted: 0, duplicates: count, warnings: [] });
    if (format === "csv")
      expect((parse(file, { bom: true }) as string[][]).flat().filter((cell) => /^\s*[=+@＝]/.test(cell))).toEqual([]);

    const empty = await startServer();
    onTestFinished(empty.stop);
    expect((await upload(file, { dryRun: "true" }, empty)).accepted).toBe(count);
    expect((await upload(file, {}, empty)).accepted).toBe(count);
    expect(await verdicts(empty)).toEqual(await verdicts(server));
    const lines = (bytes: Buffer) => bytes.toString().split("\n").sort();
    expect(lines(await download("/records/export", { format }, empty))).toEqual(lines(file));
    expect((await upload(file, {}, empty)).accepted).toBe(0);
  });

  test("that was edited is read as any sheet", async () => {
    const edited = `edited ${format}`;
    await upload(HEADER + manyRows(edited, 2));
    const file = (await download("/records/export", { job: edited, format })).toString();
    expect(await detail(file.replace("confirmed", "unknown"))).toMatchObject({
      accepted: 1,
      duplicates: 1,
      correctionCount: 1,
    });
  });
});

function startUpload(length: number) {
  const headers = { authorization: `Bearer ${server.adminToken}`, "content-length": length };
  const sending = request(`${server.url}/api/v1/imports?dryRun=true`, { method: "POST", headers, agent: false });
  sending.on("error", () => undefined).flushHeaders();
  onTestFinished(() => void sending.destroy());
  return { sending, answer: new Promise<IncomingMessage>((resolve) => sending.on("response", resolve)) };
}

test("a file over the limit is refused before any of it is sent, and one over other routes' limit is not", async () => {
  const answer = await startUpload(2 ** 31).answer;
  expect([answer.statusCode, await text(answer)]).toEqual([413, expect.stringContaining("100 MB")]);
  const large = Array.from({ length: 12 }, (_, at) =>
    JSON.stringify({ job: "large", runId: `${at}`, log: "x ".repeat(250_000) }),
  );
  expect((await upload(large.join("\n"))).accepted).toBe(12);
});

test("imports take turns, too many are refused, and a sender that goes away frees its turn", async () => {
  const body = "job,runId\nturns,1\n";
  const uploads = Array.from({ length: 19 }, () => startUpload(body.length));
  const refused = await Promise.race(uploads.map(({ answer }) => answer));
  expect([refused.statusCode, refused.headers["retry-after"]]).toEqual([429, "30"]);
  for (const { sending } of uploads) sending.destroy();
  await expect.poll(async () => (await server.api("POST", "/imports", { raw: body })).status).toBe(200);
});

test("resumegate import previews, maps, names bad rows, and voids only when told to", async () => {
  const file = join(server.dataDir, "my runs.csv");
  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: (await server.person("responder")).token };
  const run = (rows: string, ...flags: string[]) => {
    writeFileSync(file, `Chore,Period,Run ID,Started,Stop reason\n${rows}\n`);
    const reading = ["--map", "Chore=job", "--remembered", "ignore", "--time-zone", "Asia/Tokyo"];
    return typedCommand(["import", file, ...reading, ...flags], env).finish();
  };
  const voided = async () => (await periodOf(server, "cli", "p").records()).map((record: any) => !!record.voided);

  expect(await run("cli,p,1,soon,\ncli,p,2,later,")).toEqual({
    code: 1,
    output: expect.stringMatching(/Row 2.*\n.*Row 3/),
  });
  expect((await run("cli,p,1,2026/10/3 9:00,disk", "--dry-run")).output).toMatch(
    /09:00:00\+09:00.*\nRecords to add: 1\./,
  );
  expect(await run("cli,p,1,2026/10/3 9:00,disk")).toEqual({
    code: 0,
    output: "Records added: 1. Already stored: 0.\n",
  });
  expect((await run("cli,p,1,2026/10/3 9:00,network")).output).toMatch(/reason: disk -> network\n.*--void-replaced/);
  expect(await voided()).toEqual([false, false]);
  expect((await run("cli,p,1,2026/10/3 9:00,network", "--void-replaced")).output).toContain("Records voided: 1.");
  expect(await voided()).toEqual([false, true]);
});
