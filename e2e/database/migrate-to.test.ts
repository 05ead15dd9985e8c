import { spawnSync } from "node:child_process";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { postgresqlTables } from "@/lib/platform/database/postgresql/connection";
import { sqliteTables } from "@/lib/platform/database/sqlite/connection";
import type { Tables } from "@/lib/platform/database/tables";
import { ON_POSTGRESQL, createDatabase, runOnPostgresql } from "../support/database";
import { startReceiver } from "../support/receiver";
import { BIN, startServer } from "../support/server";
import { joinedPerson } from "../support/sessions";
import { newStop, periodOf, useServer } from "../support/stops";
import { addJobs } from "../support/wall";

const server = useServer({ env: { DATABASE_URL: "" } });
const file = () => join(server.dataDir, "resumegate.db");

function migrateTo(url: string) {
  const run = spawnSync(process.execPath, [BIN, "migrate-to", url], { env: server.environment, encoding: "utf8" });
  return { status: run.status, said: run.stdout + run.stderr };
}

test("it refuses while the server runs, and a URL that it cannot read, and shows no password", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const host = new URL(receiver.url).host;
  for (const [url, cause] of [
    [`postgresql://me:hunter2@${host}/db`, /in use. Stop the server first/],
    [`postgresql://me:12/hunter2@${host}/db`, /Percent-encode/],
    [`mysql://me:hunter2@${host}/db`, /Give a postgresql:\/\/ URL/],
  ] as const) {
    const { status, said } = migrateTo(url);
    expect([status === 0, said.includes("hunter2"), said]).toEqual([false, false, expect.stringMatching(cause)]);
  }
  await newStop(server);
});

/** Each table's rows, whatever the order of its rows and columns. */
async function contents(tables: Tables) {
  const all: Record<string, string[]> = {};
  for (const table of await tables.list()) {
    const rows = [];
    for await (const page of tables.pages(table))
      rows.push(...page.map((row) => JSON.stringify(table.columns.map(({ name }, at) => [name, row[at]]).sort())));
    if (table.name !== "SharedSecret") all[table.name] = rows.sort();
  }
  return all;
}

describe.runIf(ON_POSTGRESQL)("into PostgreSQL", () => {
  let target: Awaited<ReturnType<typeof createDatabase>>;
  beforeAll(async () => void (target = await createDatabase()));
  afterAll(() => target.drop());

  test("every row arrives, or none; sessions, tokens, sealed settings and numbering carry on", async () => {
    const receiver = await startReceiver();
    onTestFinished(receiver.stop);
    await addJobs(server, 0, 600);
    const [person, jobToken] = [await joinedPerson(server, "lead"), await server.jobToken()];
    const channel = await server.ok("POST", "/channels", { body: receiver.channel("ops") });
    const stop = await newStop(server, { resume: { via: "agent" } });
    await stop.answer();
    const { orderId } = (await stop.post("/resumes", { fromStage: "notify" })).json;
    const { state, version, checklist } = await stop.decision();
    // Killed, so that the last commits are still in the write-ahead log.
    await server.kill();

    // A number that only SQLite can hold, in one of the last tables.
    const change = (sql: string) => new Sqlite(file()).exec(sql).close();
    change(`INSERT INTO "WatcherPass" VALUES (9999999999, 0)`);
    expect(migrateTo(target.url).said).toMatch(/"WatcherPass" was not copied.*Nothing was moved/);
    expect(await runOnPostgresql(target.url, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'")).toEqual([]);
    change(`DELETE FROM "WatcherPass" WHERE "id" > 1`);

    expect(migrateTo(target.url)).toEqual({ status: 0, said: expect.stringMatching(/602 {2}Job\n[^]*counts match/) });
    const [source, client] = [new Sqlite(file()), new pg.Client(target.url)];
    await client.connect();
    await client.query("BEGIN");
    const arrived = await contents(postgresqlTables(client));
    expect(arrived.Job).toHaveLength(602);
    expect(arrived).toEqual(await contents(sqliteTables(source)));
    source.close();
    await client.end();
    expect(migrateTo(target.url).said).toMatch(/not empty/);

    const moved = await startServer({ env: { RESUMEGATE_DATA_DIR: server.dataDir, DATABASE_URL: target.url } });
    onTestFinished(moved.stop);
    expect((await moved.ok("GET", "/me", { token: null, headers: { cookie: person.cookie } })).id).toBe(person.id);
    expect((await moved.ok("GET", "/me", { token: person.token })).id).toBe(person.id);
    expect(await periodOf(moved, stop.key.job, stop.key.period).decision()).toMatchObject({
      state,
      version,
      checklist,
    });
    await moved.ok("POST", `/orders/${orderId}/claim`, { token: jobToken, body: { agent: "host" } });
    await moved.ok("POST", "/records", { token: jobToken, body: { job: "a new job", runId: "a" } });
    await moved.ok("POST", `/channels/${channel.id}/test`);
    expect(receiver.messages("ops").map(({ event }) => event)).toContain("test");
  });
});
