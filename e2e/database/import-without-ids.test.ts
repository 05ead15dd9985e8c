import fc from "fast-check";
import { expect, test } from "vitest";
import { periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();
const DAY = "2026-10-02";

/** Imports one job's sheet. A row is `period,start,result,reason`. */
function sheetOf(job: string) {
  return async (rows: string[], name = `${job}.csv`) => {
    const query = new URLSearchParams({ detail: "true", timeZone: "Asia/Tokyo", name });
    const reply = await fetch(`${server.url}/api/v1/imports?${query}`, {
      method: "POST",
      headers: { authorization: `Bearer ${server.adminToken}` },
      body: ["ジョブ名,対象期間,開始,状態,停止理由", ...rows.map((row) => `${job},${row}`)].join("\n"),
    });
    const { result, problem } = JSON.parse((await reply.text()).trim().split("\n").at(-1)!);
    return result ?? problem;
  };
}

const runsOf = async (job: string, period = DAY) =>
  new Set((await periodOf(server, job, period).records()).map(({ runId }: any) => runId));
const changesIn = ({ corrections }: any) =>
  corrections.flatMap(({ changes }: any) => changes.map(({ field }: any) => field));

test.each([
  ["timed", [`${DAY},2026/10/3 9:00,NG,容量不足`, `${DAY},2026/10/3 9:30,○,`]],
  ["in one minute", [`${DAY},2026/10/3 9:00,NG,容量不足`, `${DAY},2026/10/3 9:00,○,`]],
  ["untimed", [`${DAY},,NG,容量不足`, `${DAY},,○,`]],
  ["alike", [`${DAY},,NG,容量不足`, `${DAY},,NG,容量不足`]],
])("two runs of a period, %s, stay two as the sheet grows and is sorted", async (job, rows) => {
  const send = sheetOf(job);
  expect(await send(rows.slice(0, 1))).toMatchObject({ accepted: 1, derivedRunIds: 1 });
  expect(await send(rows.toReversed())).toMatchObject({ accepted: 1, duplicates: 1, corrections: [] });
  expect(await send(["2026-10-03,,○,", ...rows])).toMatchObject({ accepted: 1, duplicates: 2, corrections: [] });
  expect((await runsOf(job)).size).toBe(2);
});

test("however a sheet grows and is sorted, each of its rows is stored once", async () => {
  const row = fc
    .tuple(
      fc.constantFrom(DAY, "2026-10-03"),
      fc.constantFrom("", "2026/10/4 9:00"),
      fc.constantFrom("○,", "NG,a", "NG,b"),
    )
    .map((cells) => cells.join());
  let count = 0;
  const property = fc.asyncProperty(
    fc.array(fc.tuple(row, fc.nat()), { minLength: 2, maxLength: 7 }),
    async (keyed) => {
      const send = sheetOf(`grown ${++count}`);
      const rows = keyed.map(([text]) => text);
      const sorted = keyed.toSorted(([, a], [, b]) => a - b).map(([text]) => text);
      const answers = [await send(rows.slice(0, rows.length >> 1)), await send(sorted), await send(rows)];
      // A row that is there twice with one start is one run.
      const runs = new Set(rows.map((text, at) => (text.includes("9:00") ? text : at))).size;
      expect([answers[0].accepted + answers[1].accepted, answers[2].accepted]).toEqual([runs, 0]);
      expect(answers.flatMap(changesIn)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: 25 });
});

test.each([
  ["with a start", "2026/10/3 9:00", "2026/10/3 9:30"],
  ["with no start", "", ""],
])("a corrected row %s corrects its own run", async (job, first, second) => {
  const send = sheetOf(job);
  await send([`${DAY},${first},NG,容量不足`, `${DAY},${second},○,`]);
  const corrected = [`${DAY},${second},○,`, `${DAY},${first},NG,権限エラー`];
  const { accepted, corrections } = await send(corrected);
  expect([accepted, corrections]).toMatchObject([1, [{ changes: [{ from: "容量不足", to: "権限エラー" }] }]]);
  await server.ok("POST", `/records/${corrections[0].recordId}/void`, { body: { reason: "Corrected" } });
  expect(await send(corrected)).toMatchObject({ accepted: 0, corrections: [], warnings: [] });
  expect((await runsOf(job)).size).toBe(2);
});

test("a success that is corrected to a failure is no longer green", async () => {
  const send = sheetOf("mistaken");
  await send([`${DAY},,○,`]);
  expect(changesIn(await send([`${DAY},,×,`]))).toEqual(["status"]);
  expect(await periodOf(server, "mistaken", DAY).verdict()).toMatch(/^unknown/);
});

test("a row that is filled in later stays one run", async () => {
  const send = sheetOf("filled in");
  expect(await send([`${DAY},,,`])).toMatchObject({ accepted: 0, warnings: [expect.stringContaining("Row 2")] });
  await send([`${DAY},,実行中,`]);
  await send([`${DAY},2026/10/3 9:00,実行中,`]);
  expect(await send([`${DAY},2026/10/3 9:00,済,`])).toMatchObject({ accepted: 1, corrections: [] });
  expect((await runsOf("filled in")).size).toBe(1);
  expect(await periodOf(server, "filled in", DAY).verdict()).toMatch(/^ok/);
});

test.each([
  ["named", DAY],
  ["inferred", ""],
])("a corrected start is a correction where the period is %s", async (job, period) => {
  const send = sheetOf(job);
  const [before, start] = [`${period && "2026-10-01"},2026/10/2 9:00,○,`, `${period},2026/10/3`];
  await send([before, `${start} 19:00,NG,容量不足`]);
  for (const accepted of [1, 0]) {
    const answer = await send([before, `${start} 9:00,NG,容量不足`]);
    expect([answer.accepted, changesIn(answer)]).toEqual([accepted, ["startedAt"]]);
  }
});

test("a file with only the latest rows corrects none of those that it has dropped", async () => {
  const send = sheetOf("rolling");
  const day = (number: number) => `,2026/10/${number} 9:00,○,`;
  await send([day(1), day(2), `${DAY},2026/10/3 9:00,NG,容量不足`]);
  expect((await send([`${DAY},2026/10/3 9:30,NG,容量不足`])).corrections).toEqual([]);
  const next = sheetOf("window");
  await next([day(1), day(2)]);
  expect(await next([day(2), day(3)])).toMatchObject({ accepted: 1, corrections: [] });
});

test("jobs that start together do not correct each other, and a mistyped name is still corrected", async () => {
  const send = async (...jobs: string[]) => {
    const raw = ["Job,Started,Status", ...jobs.map((job) => `${job},2026-11-05T09:00Z,failed`)].join("\n");
    const { warnings } = await server.ok("POST", "/imports", { raw, query: { name: "export.csv" } });
    return warnings.filter((warning: string) => warning.startsWith("Corrected"));
  };
  await send("backup-1");
  expect(await send("backup-2")).toEqual([]);
  await send("ledger", "paryoll", "stock");
  expect(await send("ledger", "payroll", "invoices")).toEqual([expect.stringContaining("replace 1 of")]);
});

test("rows with only a start join the periods of their job's schedule", async () => {
  const schedule = { cron: "0 9 * * *", timeZone: "Asia/Tokyo" };
  await server.ok("PUT", "/jobs/scheduled", { body: { schedule, period: { unit: "day", offset: 0 } } });
  const rows = [",2026/10/2 9:00,NG,容量不足", ",2026/10/2 9:00,NG,権限エラー", ",2026/10/2 9:40,○,"];
  expect((await sheetOf("scheduled")(rows)).accepted).toBe(3);
  expect((await sheetOf("scheduled")(rows.toReversed())).accepted).toBe(0);
  expect((await runsOf("scheduled")).size).toBe(3);
});

test("a row with no run ID, period or start is refused", async () => {
  expect((await sheetOf("nameless")([",,NG,容量不足"])).detail).toContain("Row 2: This row has no run ID");
  expect(await periodsOf(server, "nameless").catch(() => [])).toEqual([]);
});
