import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { lockOrCreateJobs } from "@/lib/core/jobs/load-jobs";
import { asCollision, asOutage } from "@/lib/entry/server/failures";
import { afterCommit, read, write } from "@/lib/platform/database/database";
import { execute } from "@/lib/platform/database/sql";
import { ON_POSTGRESQL, runOnPostgresql } from "../support/database";
import { useDatabase } from "../support/in-process";
import { startServer } from "../support/server";

useDatabase();

const WAITS_FOR_A_LOCK = "datname = current_database() AND wait_event_type = 'Lock'";

async function connect(url: string) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

describe.runIf(ON_POSTGRESQL)("a deadlock", () => {
  test("of two changes that wait for each other, one is made again, and each is stored and announced once", async () => {
    const [begun, told] = [[] as string[], [] as string[]];
    let holding = 0;
    const make = (first: string, second: string) =>
      write(async (tx) => {
        begun.push(first);
        afterCommit(() => told.push(first));
        await lockOrCreateJobs(tx, [first, `only with ${first}`], new Date());
        holding += 1;
        await expect.poll(() => holding).toBeGreaterThan(1);
        // A call that joins is not made again by itself: all that came before it was undone too.
        await write((joined) => lockOrCreateJobs(joined, [second], new Date()));
        return first;
      });

    expect(await Promise.all([make("a", "b"), make("b", "a")])).toEqual(["a", "b"]);
    expect([begun.length, told.sort(), await read().job.count()]).toEqual([3, ["a", "b"], 4]);
  });

  test("that comes every time is given up after three attempts, and the caller is told to try again", async () => {
    let attempts = 0;
    const error = await write((tx) => {
      attempts += 1;
      return execute(tx, "DO 'BEGIN RAISE deadlock_detected; END'");
    }).catch((thrown: unknown) => thrown);

    expect([attempts, asOutage(error)]).toEqual([3, null]);
    expect(asCollision(error)).toMatchObject({ code: "unavailable", retryAfterSeconds: 1 });
  });

  test("with another program's transaction is not seen by the sender of a batch", async () => {
    const server = await startServer();
    onTestFinished(server.stop);
    const jobs = ["first", "middle", "last"];
    for (const job of jobs) await server.ok("PUT", `/jobs/${job}`, { body: {} });
    const { DATABASE_URL } = server.environment;
    const [other, holder] = [await connect(DATABASE_URL), await connect(DATABASE_URL)];
    const waiters = async () =>
      (await runOnPostgresql(DATABASE_URL, `SELECT 1 FROM pg_stat_activity WHERE ${WAITS_FOR_A_LOCK}`)).length;
    const lock = (client: pg.Client, job: string) =>
      client.query(`SELECT 1 FROM "Job" WHERE "name" = $1 FOR UPDATE`, [job]);

    // The batch is held between its first job and its last, until the other program waits for it. So it is the batch
    // that closes the circle, and that is undone.
    await other.query("BEGIN; SET LOCAL deadlock_timeout = '1h'");
    await lock(other, "last");
    await holder.query("BEGIN");
    await lock(holder, "middle");
    const body = jobs.map((job) => ({ job, period: "1", runId: "a", status: "running" }));
    const sent = server.api("POST", "/records", { body });
    await expect.poll(waiters).toBe(1);
    const locked = lock(other, "first");
    await expect.poll(waiters).toBe(2);
    await holder.query("COMMIT");
    await locked;
    await other.query("COMMIT");

    expect(await sent).toMatchObject({ status: 200, json: { accepted: 3, duplicates: 0 } });
    expect(server.output()).toContain("It is made again.");
    for (const job of jobs)
      expect((await server.ok("GET", "/records", { query: { job, period: "1" } })).items).toHaveLength(1);
  });
});

test("any other failure is not tried again", async () => {
  let attempts = 0;
  const failing = write((tx) => {
    attempts += 1;
    return execute(tx, `DELETE FROM "NoSuchTable"`);
  });
  await expect(failing).rejects.toThrow("NoSuchTable");
  expect(attempts).toBe(1);
});

test("a listener that fails does not make a stored change look failed, or keep it from the other listeners", async () => {
  let told = false;
  const result = await write(async () => {
    afterCommit(() => expect.unreachable());
    afterCommit(() => (told = true));
    return "stored";
  });
  expect([result, told]).toEqual(["stored", true]);
});
