import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ON_POSTGRESQL, createDatabase, runOnPostgresql } from "../support/database";
import { type Receiver, startReceiver } from "../support/receiver";
import { BIN, type TestServer, startServer } from "../support/server";
import { PASSWORD, cookieFrom } from "../support/sessions";
import { newJob, newStop, periodOf, periodsOf } from "../support/stops";
import { listenTo } from "../support/streams";

const newSecret = () => randomBytes(24).toString("hex");

describe.runIf(ON_POSTGRESQL)("two servers on one PostgreSQL", () => {
  let database: Awaited<ReturnType<typeof createDatabase>>;
  let env: Record<string, string>;
  let a: TestServer, b: TestServer, receiver: Receiver;
  const sql = (text: string) => runOnPostgresql(database.url, text);
  const sessions = (where: string) => `FROM pg_stat_activity WHERE datname = current_database() AND ${where}`;

  // Together, on an empty database, each with a data folder of its own.
  beforeAll(async () => {
    database = await createDatabase();
    env = { DATABASE_URL: database.url, RESUMEGATE_SECRET: newSecret() };
    [a, b, receiver] = await Promise.all([startServer({ env }), startServer({ env }), startReceiver()]);
  });
  afterAll(async () => {
    await Promise.all([a.stop(), b.stop(), receiver.stop()]);
    await database.drop();
  });

  test("the set-up links of both are good until one is used, and its session holds on both", async () => {
    const accept = (server: TestServer, body: object) => {
      const token = /token=(\S+)/.exec(server.output())![1];
      return server.api("POST", "/invitations/accept", { token: null, body: { token, password: PASSWORD, ...body } });
    };
    // A good link with no address is a bad request. A dead one is not found.
    for (const server of [a, b]) expect((await accept(server, { name: "First" })).json.errors[0].path).toBe("email");
    const replies = await Promise.all(
      [a, b].map((server, n) => accept(server, { name: "First", email: `${n}@a.test` })),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 404]);

    const cookie = cookieFrom(replies.find(({ status }) => status === 200)!);
    for (const server of [a, b]) {
      expect((await server.ok("GET", "/me", { token: null, headers: { cookie } })).role).toBe("admin");
      expect(existsSync(join(server.dataDir, "secret"))).toBe(false);
    }
  });

  test("a stream and a wall on one hear a record sent to the other", async () => {
    const [events, walls] = [await listenTo(b, "/events", "change"), await listenTo(b, "/wall/events", "wall")];
    await expect.poll(() => walls.length).toBeGreaterThan(0);
    await a.ok("POST", "/records", { body: { job: "日次'集計", runId: "a", status: "running" } });
    await expect.poll(() => events).toContainEqual({ all: false, jobs: ["日次'集計"] });
    // Unheard, the wall's tiles would stay as they are for a minute.
    await expect.poll(() => walls.at(-1).tiles).toContainEqual(["日次'集計", "running"]);
  });

  test("a server that lost its listening connection has its readers read again, and hears once more", async () => {
    const walls = await listenTo(b, "/wall/events", "wall");
    await expect.poll(() => walls.length).toBeGreaterThan(0);
    const events = await listenTo(b, "/events", "change");
    // Behind the servers' backs, as a change is whose word was lost.
    await sql(`UPDATE "Job" SET "paused" = true`);
    expect(
      await sql(`SELECT pg_terminate_backend(pid) ${sessions("application_name LIKE '% listener'")}`),
    ).toHaveLength(2);
    await expect.poll(() => events).toContainEqual({ all: true, jobs: [] });
    await expect.poll(() => walls.at(-1).tiles).toContainEqual(["日次'集計", "paused"]);

    const { key } = await newJob(a);
    await expect.poll(() => events).toContainEqual({ all: false, jobs: [key.job] });
  });

  async function raceResume(servers: TestServer[]) {
    const path = `/hook/${newSecret()}`;
    const stop = await newStop(servers[0]!, { resume: { via: "webhook", url: receiver.url + path } });
    await servers.at(-1)!.ok("POST", `${stop.jobPath}/webhook-secret`);
    const { version } = await stop.answer();
    const body = { ...stop.key, version, fromStage: "notify", reason: "unsent" };
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, n) => servers[n % servers.length]!.api("POST", "/resumes", { body })),
    );
    expect(replies.map(({ status }) => status).sort()).toEqual([201, ...Array(19).fill(409)]);
    const calls = () => receiver.requests.filter((request) => request.path === path);
    await expect.poll(calls).toHaveLength(1);
    expect((await stop.decision()).orders).toMatchObject([{ status: "claimed" }]);
  }

  async function missStart(server: TestServer) {
    const { key } = await newJob(server, {
      schedule: { everySeconds: 1 },
      graceSeconds: 0,

      tags: ["night"],
    });
    await expect.poll(() => receiver.messages("ops").filter(({ title }) => title.includes(key.job))).toHaveLength(1);
    expect(await periodsOf(server, key.job)).toMatchObject([{ state: "not_started" }]);
    return key.job;
  }

  /** Counted at the end too, by when a second one would have come. */
  const missed: string[] = [];

  test("a resume raced through both makes one order, and one call", () => raceResume([a, b]));

  test("a missed start makes one alert", async () => {
    await a.ok("POST", "/channels", { body: receiver.channel("ops", { tags: ["night"] }) });
    missed.push(await missStart(b));
  });

  test("killing either changes nothing for the other", async () => {
    for (const [killed, left] of [
      [a, b],
      [b, a],
    ] as const) {
      const earlier = await newStop(killed);
      await killed.kill();
      expect(await periodOf(left, earlier.key.job, earlier.key.period).verdict()).toMatch(/^saved_not_notified/);
      missed.push(await missStart(left));
      await raceResume([left]);
      expect((await fetch(`${left.url}/api/health`)).status).toBe(200);
      await killed.restart();
    }
  });

  test("a server frozen in its transactions holds the other up only for a while, and then carries on", async () => {
    const job = await newStop(a);
    const events = await listenTo(b, "/events", "change");
    const holder = new pg.Client(database.url);
    await holder.connect();
    await holder.query("BEGIN");
    await holder.query(`SELECT 1 FROM "Job" WHERE "name" = $1 FOR UPDATE`, [job.key.job]);
    // Each of these gets the job's lock in turn, once its server is frozen.
    const pause = () => a.api("POST", `${job.jobPath}/pause`, { body: { reason: "frozen" } });
    const cutOff = Promise.all([pause(), pause(), pause()]);
    const waiting = `SELECT 1 ${sessions("wait_event_type = 'Lock'")}`;
    await expect.poll(async () => (await sql(waiting)).length).toBeGreaterThanOrEqual(3);
    process.kill(a.pid(), "SIGSTOP");
    onTestFinished(() => void process.kill(a.pid(), "SIGCONT"));
    await holder.end();

    await periodOf(b, job.key.job, "2026-10-03").record({ status: "running" });
    await expect.poll(() => events).toContainEqual({ all: true, jobs: [] });
    process.kill(a.pid(), "SIGCONT");
    for (const { status } of await cutOff) expect(status).toBeGreaterThanOrEqual(500);
    expect(await sql(`SELECT "paused" FROM "Job" WHERE "name" = '${job.key.job}'`)).toEqual([{ paused: false }]);
    await expect.poll(async () => (await pause()).status).toBe(200);
  });

  test("nothing above was told or called twice", async () => {
    const calls = receiver.requests.map(({ path }) => path).filter((path) => path.startsWith("/hook/"));
    expect(calls).toHaveLength(3);
    expect(missed).toHaveLength(3);
    for (const job of missed) {
      const alerts = await sql(`SELECT 1 FROM "Alert" JOIN "Job" j ON j."id" = "jobId" WHERE j."name" = '${job}'`);
      const told = receiver.messages("ops").filter(({ title }) => title.includes(job));
      // A server killed between a send and its mark repeats that message, under the same ID.
      expect([alerts.length, new Set(told.map(({ id }) => id)).size]).toEqual([1, 1]);
    }
  });

  test("a server with another secret says so and does not start, until the database adopts it", async () => {
    const other = { ...a.environment, PORT: "0", RESUMEGATE_SECRET: newSecret() };
    const run = (...args: string[]) => promisify(execFile)(process.execPath, [BIN, ...args], { env: other });
    await expect(run("serve", "--no-pages")).rejects.toThrow(/secret is not the one.*RESUMEGATE_SECRET/);

    await Promise.all([a.kill(), b.kill()]);
    await run("adopt-secret");
    await (await startServer({ env: { ...env, RESUMEGATE_SECRET: other.RESUMEGATE_SECRET } })).stop();
  });
});
