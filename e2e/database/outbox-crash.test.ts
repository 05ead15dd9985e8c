import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { type TestContext, test } from "vitest";
import { testClock } from "../support/clock";
import { ON_POSTGRESQL, runOnPostgresql } from "../support/database";
import { startReceiver } from "../support/receiver";
import { type TestServer, startServer } from "../support/server";
import { newJob, newStop, timedOut } from "../support/stops";

/** How long the sender gathers messages at most, and how long a dead server's hold on a channel lasts. */
const [GATHER_SECONDS, LEASE_SECONDS] = [5, 10];

/** Each test has a server of its own to kill, and they run together because they mostly wait. */
async function setUp({ onTestFinished }: TestContext) {
  const clock = testClock();
  const [server, receiver] = await Promise.all([startServer({ clock }), startReceiver()]);
  onTestFinished(() => receiver.stop().then(server.stop));
  const channel = (name: string, rules = {}) => server.ok("POST", "/channels", { body: receiver.channel(name, rules) });
  const events = (name: string) => () => receiver.messages(name).map(({ event }) => event);
  const history = async (id: string) => (await server.ok("GET", `/channels/${id}/deliveries`)).items;
  return { server, clock, receiver, channel, events, history };
}

/** Has a channel's summary fall due just now, as if the channel had been added long ago. */
async function makeSummaryDue(server: TestServer, id: string) {
  const sql = `UPDATE "Channel" SET "createdAt" = ${ON_POSTGRESQL ? "'2020-01-01'" : 0}`;
  if (ON_POSTGRESQL) await runOnPostgresql(server.environment.DATABASE_URL, sql);
  else new Sqlite(join(server.dataDir, "resumegate.db"), { fileMustExist: true }).exec(sql).close();
  await server.ok("PATCH", `/channels/${id}`, {
    body: { rules: { summaryAt: new Date().toISOString().slice(11, 16) } },
  });
}

test.concurrent("kill -9 between storing and sending, and between sending and marking, loses no alert", async (t) => {
  const { server, clock, receiver, channel, events, history } = await setUp(t);
  const { id } = await channel("ops");
  await newStop(server);
  await server.kill();
  t.expect(receiver.requests).toEqual([]);

  // The receiver has the message, and the server dies before it hears so.
  const received = new Promise<void>((resolve) => {
    receiver.answer = () => {
      resolve();
      return "hang";
    };
  });
  await clock.skip(GATHER_SECONDS);
  await Promise.all([server.restart(), received]);
  await server.kill();
  await clock.skip(LEASE_SECONDS);
  receiver.answer = () => ({ status: 200 });
  await server.restart();
  await t.expect.poll(() => history(id)).toMatchObject([{ event: "opened", status: "sent", attempts: 2 }]);
  const [first, second] = receiver.requests;
  t.expect([events("ops")(), second?.text]).toEqual([["opened"], first?.text]);
});

test.concurrent("a channel that is down over a restart gets the alert, and then its recovery", async (t) => {
  const { server, clock, receiver, channel, events, history } = await setUp(t);
  receiver.answer = ({ path }) => (path === "/hanging" ? "hang" : { status: path === "/down" ? 503 : 200 });
  const [hanging, down] = [await channel("hanging"), await channel("down"), await channel("well")];
  const stop = await newStop(server);
  await clock.skip(GATHER_SECONDS);
  await t.expect.poll(events("well")).toEqual(["opened"]);
  // Its first attempt had not even timed out by then.
  t.expect(await history(hanging.id)).toMatchObject([{ status: "waiting", cause: null }]);
  await t.expect.poll(() => history(down.id)).toMatchObject([{ status: "retrying", cause: "HTTP 503" }]);
  t.expect((await stop.post("/closures", { as: "skipped" })).status).toBeLessThan(300);

  await server.kill();
  await server.restart();
  receiver.answer = () => ({ status: 200 });
  await clock.skip(LEASE_SECONDS);
  await t.expect.poll(events("down")).toEqual(["opened", "recovered"]);
  await t.expect.poll(events("hanging")).toEqual(["opened", "recovered"]);
});

test.concurrent(
  "a restart at the summary's time makes one summary, and a hundred stops make one message",
  async (t) => {
    const { server, clock, receiver, channel, events, history } = await setUp(t);
    const { DATABASE_URL, RESUMEGATE_DATA_DIR } = server.environment;
    const second = ON_POSTGRESQL
      ? await startServer({ env: { DATABASE_URL, RESUMEGATE_DATA_DIR, ...clock.env } })
      : null;
    if (second) t.onTestFinished(second.stop);
    const job = await newJob(server, { schedule: { everySeconds: 86_400 } });
    await server.ok("POST", `${job.jobPath}/pause`, { body: { reason: "Audit" } });
    const [{ id }, token] = [await channel("ops"), await server.jobToken()];
    await makeSummaryDue(server, id);
    await server.restart();
    await t.expect.poll(() => history(id)).toMatchObject([{ status: "sent" }]);
    await server.restart();

    const records = Array.from({ length: 100 }, (_, at) => ({ job: `job ${at}`, runId: "a", ...timedOut() }));
    await Promise.all(
      records.map((body, at) => ((at % 2 && second) || server).ok("POST", "/records", { body, token })),
    );
    await clock.skip(GATHER_SECONDS);
    await t.expect.poll(events("ops")).toEqual(["summary", "burst"]);
    const [summary, burst] = receiver.messages();
    t.expect(summary.title).toContain("not everything is verified");
    t.expect(summary.lines).toContain("1 job is paused.");
    t.expect(burst.title).toBe("100 jobs have stopped");
  },
);
