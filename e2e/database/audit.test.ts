import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { exportAudit } from "@/lib/views/audit/export-audit";
import { ON_POSTGRESQL } from "../support/database";
import { ADMIN } from "../support/in-process";
import { periodOf, timedOut, useServer } from "../support/stops";

const server = useServer();
const FORMULA = '=CONCATENATE("a","b")';
const BULK = 1203;
let author: { id: string; token: string };

beforeAll(async () => {
  author = await server.person("responder", FORMULA);
  for (const [job, period, text, token] of [
    ["日報", "2026-10-01", 'Disk 100% full on "C:\\data"', author.token],
    ["日報", "2026-10-02", "送信済みを確認", undefined],
    ["@billing", "-1", "disk swapped", author.token],
  ] as const) {
    const stop = periodOf(server, job, period);
    await stop.record({ ...timedOut(), runId: period });
    await server.ok("POST", "/notes", { token, body: { ...stop.key, text } });
  }
  await openDatabase({ dataDir: server.dataDir, databaseUrl: server.environment.DATABASE_URL });
  const old = Array.from({ length: BULK }, (_, n) => ({ actor: ADMIN, at: new Date(Date.UTC(2020, 0, 1, 0, n)) }));
  await write((tx) => audit(tx, ...old.map((entry) => ({ ...entry, action: "file.imported" as const }))));
});
afterAll(closeDatabase);

const search = async (query) => (await server.ok("GET", "/audit", { query })).items;
const download = (query: Record<string, string>) =>
  fetch(`${server.url}/api/v1/audit/export?${new URLSearchParams(query)}`, {
    headers: { authorization: `Bearer ${server.adminToken}` },
  });

test.each([
  [{ q: "DISK" }, ["-1", "2026-10-01"]],
  [{ q: "disk　日報" }, ["2026-10-01"]],
  [{ q: "%" }, ["2026-10-01"]],
  [{ q: '"C:\\data"' }, ["2026-10-01"]],
  [{ q: "送信済み" }, ["2026-10-02"]],
  [{ q: "concatenate added" }, ["-1", "2026-10-01"]],
  [{ q: "メモを追加 billing" }, ["-1"]],
  [{ q: "d_sk" }, []],
  [{ q: "' OR ?=?" }, []],
  [{ job: "＠billing" }, ["-1"]],
  [{ period: "2026-10-02" }, ["2026-10-02"]],
])("%j finds the notes of %j", async (query, periods) => {
  expect((await search({ ...query, action: "note.added" })).map(({ period }) => period)).toEqual(periods);
});

test("it narrows by person and by time, and pages through every entry once", async () => {
  expect((await search({ actor: author.id })).map(({ job }) => job)).toEqual(["@billing", "日報"]);
  const between = await search({ from: "2020-01-01T09:01:00+09:00", to: "2020-01-01T00:03:00Z" });
  expect(between.map(({ at }) => at)).toEqual(["2020-01-01T00:02:00.000Z", "2020-01-01T00:01:00.000Z"]);

  const query = { action: "file.imported", limit: 1000 };
  const first = await server.ok("GET", "/audit", { query });
  const rest = await search({ ...query, cursor: first.nextCursor });
  expect([rest.length, new Set([...first.items, ...rest].map(({ id }) => id)).size]).toEqual([BULK - 1000, BULK]);
});

test("a bad filter is refused by name, before any download begins", async () => {
  for (const [name, value] of Object.entries({ from: "yesterday", action: "nothing", q: "\0", format: "pdf" }))
    expect((await (await download({ [name]: value })).json()).errors[0].path).toBe(name);
  expect((await download({ job: "no such job" })).status).toBe(404);
});

test("in the CSV, what begins like a formula stays text, and the export is itself logged", async () => {
  const response = await download({ actor: author.id });
  expect(response.headers.get("content-disposition")).toMatch(/^attachment; filename="audit-[\d-]+\.csv"$/);
  const bytes = Buffer.from(await response.arrayBuffer());
  expect([...bytes.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  const rows: any[] = parse(bytes, { bom: true, columns: true });
  expect(rows).toMatchObject([
    { actorName: `'${FORMULA}`, job: "'@billing", period: "'-1" },
    { actorName: `'${FORMULA}`, job: "日報", period: "2026-10-01" },
  ]);
  expect(JSON.parse(rows[1].detail).text).toBe('Disk 100% full on "C:\\data"');
  expect((await search({ action: "audit.exported" }))[0].detail).toEqual({ format: "csv", actor: author.id });
});

test("JSON Lines holds every entry, exactly as the API gives it", async () => {
  const lines = (await (await download({ format: "jsonl" })).text()).trimEnd().split("\n");
  const entries = lines.map((line) => JSON.parse(line));
  expect(new Set(entries.map(({ id }) => id)).size).toBe(await read().auditEntry.count());
  expect(entries.slice(0, 1000)).toEqual(await search({ limit: 1000 }));
});

test("an export breaks off when its reader loses the right to it", async () => {
  const parts = await exportAudit(ADMIN, { format: "jsonl" }, new Date(), () => Promise.reject(new Error("removed")));
  const reading = parts[Symbol.asyncIterator]();
  expect((await reading.next()).value.split("\n").length).toBeLessThan(BULK);
  await expect(reading.next()).rejects.toThrow("removed");
});

test.each([
  `UPDATE "AuditEntry" SET "actorName" = 'someone else'`,
  `DELETE FROM "AuditEntry"`,
  ON_POSTGRESQL ? `TRUNCATE "AuditEntry"` : `INSERT OR REPLACE INTO "AuditEntry" SELECT * FROM "AuditEntry" LIMIT 1`,
])("the database refuses %s", async (sql) => {
  await expect(write((tx) => tx.$executeRawUnsafe(sql))).rejects.toThrow("The audit log can only be added to.");
});
