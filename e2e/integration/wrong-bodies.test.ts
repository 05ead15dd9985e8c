import { expect, test } from "vitest";
import { sheetData, workbook } from "@/lib/connectors/sheet/testing/workbook";
import { newJob, useServer } from "../support/stops";

const server = useServer({ nodeFlags: [], env: { NODE_OPTIONS: "--max-old-space-size=512" } });

const many = <Item>(count: number, item: Item) => Array<Item>(count).fill(item);
const keys = (count: number, value: unknown) => Object.fromEntries(many(count, 0).map((_, at) => [`k${at}`, value]));
const record = (fields: object) => ({ job: "a", runId: "1", status: "failed", ...fields });

test.each([
  ["/records", many(100, record({ effects: many(10_000, 1) })), "0.effects.0: "],
  ["/records", many(15, record({ effects: many(10_000, { key: " ", state: "unknown" }) })), "0.effects.0.key: "],
  ["/records", many(30, record({ notepad: keys(10_000, []) })), "0.notepad.k0: "],
  ["/records", record({ notepad: keys(400_000, 1) }), "limit of 10000 fields"],
  ["/records", record({ effects: many(1_500_000, {}) }), "objects and lists"],
  ["/orders/wait", { agent: "a", jobs: many(1_500_000, "") }, "jobs.0: "],
  ["/leases/renew", { record: record({ period: "a", notes: many(2_000_000, 1) }) }, "record.notes.0: "],
])("a small heap is enough to refuse megabytes of errors (%#: %s)", async (path, body, cause) => {
  const { status, json } = await server.api("POST", path, { token: await server.jobToken(), body });
  expect([status, json.detail]).toEqual([400, expect.stringContaining(cause)]);
  expect(json.errors.length).toBeLessThanOrEqual(50);
});

test("and to refuse a file of them", async () => {
  const raw = many(200, JSON.stringify(record({ effects: many(10_000, 1) }))).join("\n");
  const { status, json } = await server.api("POST", "/imports", { raw });
  expect([status, json.detail]).toEqual([400, expect.stringContaining("effects")]);
});

const effects = many(10_000, { state: "unknown" });
function lines(count: number, fields: object) {
  const line = JSON.stringify(record(fields));
  return Array.from({ length: count }, (_, at) => line.replace('"runId":"1"', `"runId":"${at}"`)).join("\n");
}
const oneTextInEveryRow = () =>
  workbook({
    strings: [`<t>${JSON.stringify(effects)}</t>`],
    sheets: {
      Runs: sheetData([
        ["job", "runId", "effects"],
        ...many(660, 0).map((_, at) => ["a", `${at}`, '<c t="s"><v>0</v></c>']),
      ]),
    },
  });

test.each([
  ["a small workbook that unfolds to millions of effects", oneTextInEveryRow, 413, "too little memory"],
  ["one period of millions of effects", () => lines(150, { period: "p", effects }), 413, "too little memory"],
  ["records of a million empty effects", () => lines(20, { effects: many(1_300_000, {}) }), 400, "objects and lists"],
  ["records with a huge field of their own", () => lines(20, { own: keys(300_000, 1) }), 400, "10000 fields"],
])("%s is refused, and the next file imports", async (name, file, status, cause) => {
  const answer = await server.api("POST", "/imports", { raw: file() });
  expect([answer.status, answer.json.detail]).toEqual([status, expect.stringContaining(cause)]);
  const next = await server.ok("POST", "/imports", { raw: lines(3, { job: name, effects }) });
  expect(next.accepted).toBe(3);
});

test("a body that names another job, or sets nothing, leaves the job as it is", async () => {
  const schedule = { cron: "0 3 * * *", timeZone: "UTC" };
  const { jobPath } = await newJob(server, { schedule });
  for (const body of [{ name: "b" }, { name: "b", schedule: null }, { confirmed: true }, { pause: null }]) {
    const { status, json } = await server.api("PUT", jobPath, { body });
    expect([status, json.errors[0].path]).toEqual([400, Object.keys(body)[0]]);
  }
  const read = await server.ok("GET", jobPath);
  expect(await server.ok("PUT", jobPath, { body: { ...read, urgent: true } })).toMatchObject({
    schedule,
    urgent: true,
  });
});
