import { AsyncResource } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { pauseJob } from "@/lib/core/jobs/pauses";
import { sqliteFile } from "@/lib/platform/database/connection";
import { driver, read, write } from "@/lib/platform/database/database";
import { Prisma } from "@/lib/platform/database/generated/sqlite/client";
import { queuedClient } from "@/lib/platform/database/queued-client";
import { findRows, query, saveRows, insertRows } from "@/lib/platform/database/sql";
import { readJob } from "@/lib/views/jobs/read-job";
import { ON_POSTGRESQL } from "../support/database";
import { ADMIN, useDatabase } from "../support/in-process";

const { dataDir, reopen } = useDatabase();
const now = new Date();
const row = (id: string) => ({
  data: { id, identifier: id, value: "", expiresAt: now, createdAt: now, updatedAt: now },
});
const stored = async (id: string) => (await read().verification.count({ where: { id } })) === 1;
const library = queuedClient(["verification"]) as any;

test("a library's write made while another transaction is open is not rolled back with it", async () => {
  let opened = () => {};
  const isOpen = new Promise<void>((resolve) => (opened = resolve));
  const doomed = write(async (tx) => {
    await tx.verification.create(row("doomed"));
    opened();
    for (let turn = 0; turn < 50; turn += 1) await setImmediate();
    throw new Error("rolled back");
  });
  const refused = expect(doomed).rejects.toThrow("rolled back");
  await isOpen;
  const seenFromOutside = await stored("doomed");
  await library.verification.create(row("acknowledged"));
  await refused;
  expect([seenFromOutside, await stored("doomed"), await stored("acknowledged")]).toEqual([false, false, true]);
});

test("a write inside a write joins it, rather than waiting for it for ever", async () => {
  const outer = write(async () => {
    await library.verification.create(row("inner"));
    expect(await stored("inner")).toBe(true);
    throw new Error("rolled back");
  });
  await expect(outer).rejects.toThrow("rolled back");
  expect(await stored("inner")).toBe(false);
});

test.skipIf(ON_POSTGRESQL)(
  "a write that has read is not undone by a command that writes beside the server",
  async () => {
    const command = new Sqlite(sqliteFile(dataDir), { timeout: 0 });
    const writeBeside = () => command.exec(`INSERT INTO "UnwatchedSpan" ("beganAt", "endedAt") VALUES (1, 2)`);
    await write(async (tx) => {
      await tx.verification.count();
      expect(writeBeside).toThrow("database is locked");
      await tx.verification.create(row("first come"));
    });
    writeBeside().close();
    expect([await stored("first come"), await read().unwatchedSpan.count()]).toEqual([true, 1]);
  },
);

test("every commit is synced, on the connection that writes", async () => {
  const [setting] = await write(() =>
    query<object>(ON_POSTGRESQL ? "SELECT current_setting('synchronous_commit')" : "PRAGMA synchronous"),
  );
  expect(Object.values(setting!).map(String)).toEqual([ON_POSTGRESQL ? "on" : "2"]);
});

test("findRows gives what Prisma does, and an open transaction's rows only to that transaction", async () => {
  const name = `日報 "a\\b" 😀`;
  await defineJob(ADMIN, name, { schedule: { cron: "0 9 * * *", timeZone: "UTC" } }, now);
  const [job] = await read().job.findMany({ where: { key: name } });
  expect(await findRows("Job", "key", [name, name, "absent"])).toStrictEqual([job]);

  const paused = async () => (await findRows("Job", "id", [job!.id]))[0]?.paused;
  const pausedOutside = AsyncResource.bind(paused);
  await write(async (tx) => {
    await saveRows(tx, "Job", [{ ...job, paused: true }]);
    expect([await paused(), await pausedOutside()]).toEqual([true, false]);
  });
  expect(await paused()).toBe(true);
});

test("a change that fails while it is still sending statements stores none of them", async () => {
  let sending: Promise<unknown> = Promise.resolve();
  const failing = write((tx) => {
    sending = (async () => {
      for (let step = 0; step < 20; step++)
        await insertRows(tx, "CounterStep", [{ id: `late ${step}`, amounts: "{}" }]);
    })().catch(() => undefined);
    return Promise.reject(new Error("Given up."));
  });

  await expect(failing).rejects.toThrow("Given up.");
  await sending;
  expect(await read().counterStep.count({ where: { id: { startsWith: "late" } } })).toBe(0);
});

test("a transaction that has ended can store nothing", async () => {
  const ended = await write(async (tx) => ({ tx }));
  await expect(saveRows(ended.tx, "Verification", [row("late").data])).rejects.toThrow(/transaction/i);
  expect(await stored("late")).toBe(false);
});

test("the migrations make the columns that the models have", async () => {
  for (const model of Object.values(Prisma.ModelName)) {
    const sql = ON_POSTGRESQL
      ? "SELECT column_name::text AS name FROM information_schema.columns WHERE table_name = ?"
      : "SELECT name FROM pragma_table_info(?)";
    const columns = (await query<{ name: string }>(sql, model)).map(({ name }) => name);
    expect(columns.sort(), model).toEqual(Object.keys((Prisma as any)[`${model}ScalarFieldEnum`]).sort());
  }
});

test("a change whose audit entry cannot be written is not made", async () => {
  await defineJob(ADMIN, "audited", {}, now);
  const rename = (from: string, to: string) =>
    write((tx) => tx.$executeRawUnsafe(`ALTER TABLE "${from}" RENAME TO "${to}"`));
  await rename("AuditEntry", "Away");
  await expect(pauseJob(ADMIN, "audited", {}, now)).rejects.toThrow("AuditEntry");
  await rename("Away", "AuditEntry");
  expect((await readJob(ADMIN, "audited", now)).paused).toBe(false);
});

test("one statement takes a list as long as a source's 10,000 jobs", async () => {
  await write((tx) => tx.verification.create(row("listed")));
  const id = { in: ["listed", ...Array.from({ length: 10_000 }, (_, at) => `absent ${at}`)] };
  const changed = await write((tx) => tx.verification.updateMany({ where: { id }, data: { value: "seen" } }));
  const found = await read().verification.findMany({ where: { id, value: { not: "" } }, orderBy: { id: "asc" } });
  expect([changed.count, found.length]).toEqual([1, 1]);
});

test("a database that a newer release has migrated is refused", async () => {
  const open = driver();
  await write((tx) => tx.$executeRawUnsafe(`INSERT INTO "Migration" VALUES ('9999-from-the-future.sql')`));
  await expect(reopen()).rejects.toThrow("A newer Resumegate");
  expect(driver()).toBe(open);
});
