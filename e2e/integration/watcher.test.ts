import { expect, test } from "vitest";
import { testClock } from "../support/clock";
import { newJob, periodsOf, useServer } from "../support/stops";

// The period list only reads what is stored, so a change seen there was made by the watcher and not by the request.
const clock = testClock();
const server = useServer({ clock });
const statesOf = (job: string) => async () =>
  (await periodsOf(server, job)).map(({ state, reason }) => `${state}/${reason}`);

test("a start that never comes turns not_started, and the late run joins its period", async () => {
  const slot = new Date(Math.floor(Date.now() / 60_000) * 60_000);
  const cron = `${slot.getUTCMinutes()} ${slot.getUTCHours()} * * *`;
  const graceSeconds = Math.ceil((clock.now() - slot.getTime()) / 1000) + 2;
  const job = await newJob(server, { schedule: { cron, timeZone: "UTC" }, since: slot.toISOString(), graceSeconds });
  await clock.skip(2);
  await expect.poll(statesOf(job.key.job)).toEqual(["not_started/no_start"]);

  await job.record({ period: undefined, status: "running", startedAt: new Date(clock.now()).toISOString() });
  expect(await statesOf(job.key.job)()).toEqual(["running/running"]);
});

test("a silent run turns unknown", async () => {
  const job = await newJob(server, { silenceSeconds: 1 });
  await job.record({ status: "running" });
  await clock.skip(1);
  await expect.poll(statesOf(job.key.job)).toEqual(["unknown/silent"]);
});

test("what came due while the server was down is there when it answers again", async () => {
  const { key } = await newJob(server, { schedule: { everySeconds: 1 }, graceSeconds: 0 });
  await server.kill();
  await clock.skip(1.1);
  await server.restart();
  expect(await statesOf(key.job)()).toEqual(["not_started/no_start"]);
  expect((await fetch(`${server.url}/api/health`)).status).toBe(200);
});

test("the event stream names a job that has changed, and ends when its reader is removed", async () => {
  const viewer = await server.person("viewer");
  const { body } = await fetch(`${server.url}/api/v1/events`, { headers: { authorization: `Bearer ${viewer.token}` } });
  let text = "";
  const ended = (async () => {
    for await (const part of body!.pipeThrough(new TextDecoderStream())) text += part;
  })();
  await server.ok("POST", "/records", { body: { job: "日次\u2028集計", runId: "a" } });
  await expect.poll(() => text).toMatch(/event: tick\ndata: .*"fresh":true[^]*event: change\ndata: .*"日次\u2028集計"/);
  await server.ok("DELETE", `/users/${viewer.id}`);
  await ended;
});
