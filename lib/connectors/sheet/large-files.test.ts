import { expect, test } from "vitest";
import { layoutOf, read } from "./testing/read";

const ROWS = 1500;
const log = "x".repeat(400);
const rows = (rowOf: (at: number) => string) => Array.from({ length: ROWS }, (_, at) => rowOf(at + 1));
const json = (fields: object) => JSON.stringify({ job: "a", runId: "1", log, ...fields });

const FORMATS: [string, (statusOf: (at: number) => string) => string][] = [
  ["CSV", (status) => ["job,runId,status,log", ...rows((at) => `a,${at},${status(at)},"${log}\n${log}"`)].join("\n")],
  [
    "CSV with stray quotes",
    (status) => ["job,runId,status,log", ...rows((at) => `a,${at},${status(at)},5" ${log}`)].join("\n"),
  ],
  ["JSON lines", (status) => rows((at) => json({ status: status(at) })).join("\n")],
  ["a JSON list", (status) => `[${rows((at) => json({ status: status(at) })).join()}]`],
  ["typed records", (status) => rows((at) => `log: ${log}\njob: a\nrunId: ${at}\nstatus: ${status(at)}\n`).join("\n")],
];

test.each(FORMATS)("%s is read to its end, unless its first rows are bad", async (_, fileOf) => {
  const errorsWith = (bad: Record<number, string>) =>
    read(fileOf((at) => bad[at] ?? "failed")).catch(({ errors }) => errors.map(({ message }: Error) => message));

  expect((await read(fileOf(() => "failed"))).records).toHaveLength(ROWS);
  expect(await errorsWith({ [ROWS]: "late" })).toEqual([expect.stringContaining('"late"')]);
  expect(await errorsWith({ 2: "early", [ROWS]: "late" })).toEqual([expect.stringContaining('"early"')]);
});

test.each([
  [
    "the order of its dates",
    { startedAt: "03/04/2026 09:00Z" },
    { startedAt: "13/04/2026 09:00Z" },
    { startedAt: "2026-04-03T09:00:00Z" },
  ],
  [
    "what a period at midnight is",
    { period: "2026/10/2 0:00" },
    { period: "2026/10/3 0:00" },
    { period: "2026-10-02" },
  ],
  [
    "the column that tells the outcome",
    { status: "finished" },
    { status: "finished", conclusion: "failure" },
    { status: "unknown" },
  ],
])("a last row can still settle %s", async (_, usual, last, first) => {
  const open = rows(() => json(usual));
  await expect(read(open.join("\n"))).rejects.toMatchObject({ code: "bad_input" });
  const { records } = await read([...open, json(last)].join("\n"));
  expect([records.length, records[0]]).toMatchObject([ROWS + 1, first]);
});

test("a form is read whole, though its last labels come after a long line", async () => {
  const line = (label: string, valueOf: (at: number) => string) => [label, ...rows(valueOf).slice(0, 200)].join();
  const form = [line("log", () => log.repeat(10)), line("job", () => "a"), line("runId", String)];
  expect((await read(form.join("\n"))).records).toHaveLength(200);
});

test("unknown columns are offered for mapping, and the mapped file is read whole", async () => {
  const file = ["Chore,Ticket,log", ...rows((at) => `a,${at},${log}`)].join("\n");
  expect(await layoutOf(file)).toMatchObject({
    missing: ["job", "runId"],
    columns: [{ samples: ["a", "a", "a"] }, {}, {}],
  });
  await expect(read(file)).rejects.toThrow("Rename a column, or map it.");
  expect((await read(file, { mapping: { Chore: "job", Ticket: "runId" } })).records).toHaveLength(ROWS);
});
