import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { groupIsAlive } from "@/lib/runner/system/process-group";
import { testClock } from "../support/clock";
import { jobHost, says, waitsFor } from "../support/example-job-host";
import { onCall } from "../support/example-on-call";
import { useServer } from "../support/stops";

const PERIOD = "2026-10-02";
const NOT_SENT = { "done:notify": "no" } as const;
const SENDS = `echo "$RESUMEGATE_PERIOD" >> sent; ${says({ effect: { state: "confirmed" } })}`;

const clock = testClock();
const server = useServer({ clock });

/** A job that has saved and failed to notify. `notify` is what that stage does from then on. */
async function stoppedJob(job: string, { notify = SENDS, via = "agent", periods = [PERIOD] } = {}) {
  const host = jobHost(server.url, await server.jobToken([job]));
  const configure = (run: string, kind = "external", check?: string) => {
    const stages = [
      { name: "save", kind: "save", run: 'echo "$RESUMEGATE_PERIOD" >> saved' },
      { name: "notify", kind, run, check },
    ];
    host.configure({ [job]: { resume: { via }, stages } });
  };
  configure("exit 1");
  for (const period of periods) expect((await host.run(["run", job, "--period", period])).code).toBe(2);
  configure(notify);

  const personFor = (period: string) => onCall(server.api, job, period);
  return { host, configure, personFor, person: personFor(PERIOD) };
}

const order = (id: string) => server.ok("GET", `/orders/${id}`);

async function setSilence(job: string, silenceSeconds: number) {
  const { stages, resume } = await server.ok("GET", `/jobs/${job}`);
  await server.ok("PUT", `/jobs/${job}`, { body: { stages, resume, silenceSeconds } });
}

test("two agents racing for each order run it once", async () => {
  const periods = ["p1", "p2", "p3", "p4", "p5"];
  const { host, personFor } = await stoppedJob("race", { periods });
  const agents = await Promise.all([host.startAgent("one"), host.startAgent("two")]);

  for (const period of periods) await personFor(period).resume(NOT_SENT);
  for (const period of periods) await expect.poll(personFor(period).verdict).toBe("ok/reported");
  await Promise.all(agents.map((agent) => agent.stop()));

  expect(host.lines("sent").sort()).toEqual(periods);
  expect(host.lines("saved")).toEqual(periods);
  for (const period of periods) expect((await personFor(period).decision()).runs).toHaveLength(2);
});

test("a claimant killed with kill -9 leaves the order unknown and the gate locked, and its stage is not taken for stopped", async () => {
  const { host, person, configure } = await stoppedJob("killed", { notify: `echo $$ >> began; ${waitsFor("go")}` });
  const claimant = await host.startAgent("claimant");
  const orderId = await person.resume(NOT_SENT);
  await expect.poll(() => host.lines("began")).toHaveLength(1);
  await claimant.stop("SIGKILL");

  // Shortened only now, so that a slow machine cannot make the live run look silent.
  await setSilence("killed", 1);
  await expect.poll(async () => (await order(orderId)).status).toBe("unknown");
  expect(await person.decision()).toMatchObject({ state: "unknown", reason: "silent", gate: { action: "locked" } });
  expect(await person.post("/resumes", { fromStage: "notify", reason: "Again." })).toMatchObject({ status: 409 });

  // The person wrongly answers that nothing is running. The host knows better.
  const group = Number(host.lines("began")[0]);
  expect(groupIsAlive(group)).toBe(true);
  configure(SENDS);
  await setSilence("killed", 10);
  await clock.skip(10);
  await expect.poll(person.verdict).toBe("unknown/silent");
  const tooEarly = await person.resume(NOT_SENT);
  await host.startAgent("successor");
  await expect.poll(() => order(tooEarly)).toMatchObject({ status: "cancelled", endCause: "declined" });
  expect((await order(tooEarly)).endNote).toContain(`still running on this host, as process group ${group}`);
  expect(host.lines("sent")).toEqual([]);

  await expect.poll(person.findings).toContain("process found");

  host.write("go");
  await expect.poll(() => groupIsAlive(group)).toBe(false);
  await person.post("/probe-requests", {});
  await expect.poll(person.findings).not.toContain("process found");
  await person.resume(NOT_SENT);
  await expect.poll(person.verdict).toBe("ok/reported");
  expect([host.lines("saved"), host.lines("began").length, host.lines("sent")]).toEqual([[PERIOD], 1, [PERIOD]]);
});

test("a stage whose runner was killed before it could leave a marker still holds a resume back", async () => {
  const { host, person, configure } = await stoppedJob("unmarked", { notify: `echo $$ >> began; ${waitsFor("go")}` });
  const claimant = await host.startAgent("claimant");
  const orderId = await person.resume(NOT_SENT);
  await expect.poll(() => host.lines("began")).toHaveLength(1);
  await claimant.stop("SIGKILL");

  // The moment between the start and the marker is too short to aim at, so the marker is taken away.
  const group = Number(host.lines("began")[0]);
  const files = readdirSync(host.folder, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => /\/running\/.+\.jsonl$/.test(name))) {
    const lines = readFileSync(path.join(host.folder, file), "utf8").split("\n");
    writeFileSync(path.join(host.folder, file), lines.filter((line) => !line.includes(`"pid":${group},`)).join("\n"));
  }
  await setSilence("unmarked", 1);
  await expect.poll(async () => (await order(orderId)).status).toBe("unknown");
  configure(SENDS);
  await setSilence("unmarked", 10);
  await clock.skip(10);
  await expect.poll(person.verdict).toBe("unknown/silent");

  const tooEarly = await person.resume(NOT_SENT);
  await host.startAgent("successor");
  await expect.poll(() => order(tooEarly)).toMatchObject({ status: "cancelled", endCause: "declined" });
  expect((await order(tooEarly)).endNote).toContain(`still running on this host, as process group ${group}`);
  expect(host.lines("sent")).toEqual([]);
});

test("an agent with --finish-within that is stopped finishes its resume, and takes no other", async () => {
  const notify = `echo 1 >> began; ${waitsFor("go")}; ${SENDS}`;
  const { host, personFor } = await stoppedJob("finishing", { notify, periods: ["running", "later"] });
  const agent = host.start(["agent", "--finish-within", "600"]);
  await agent.printed(/waiting for resume requests/);
  await personFor("running").resume(NOT_SENT);
  await expect.poll(() => host.lines("began")).toHaveLength(1);

  const stopped = agent.stop();
  await agent.printed(/takes no more resume requests/);
  const later = await personFor("later").resume(NOT_SENT);
  host.write("go");

  expect(await stopped).toBe(0);
  expect(await personFor("running").verdict()).toBe("ok/reported");
  expect(host.lines("sent")).toEqual(["running"]);
  expect(agent.output()).not.toContain(later);
});

test("a resume that outlasts --finish-within is ended and reported, with its effect unknown", async () => {
  const { host, person } = await stoppedJob("outlasting", { notify: `echo $$ >> began; ${waitsFor("go")}` });
  expect(await host.run(["agent", "--finish-within", "15m"])).toMatchObject({
    code: 1,
    output: expect.stringContaining("whole number of seconds"),
  });
  const agent = host.start(["agent", "--finish-within", "1"]);
  await agent.printed(/waiting for resume requests/);
  await person.resume(NOT_SENT);
  await expect.poll(() => host.lines("began")).toHaveLength(1);

  expect(await agent.stop()).toBe(0);
  expect(groupIsAlive(Number(host.lines("began")[0]))).toBe(false);
  expect(agent.output()).toContain("the runner was stopped (SIGTERM)");
  expect(await person.verdict()).toBe("saved_not_notified/delivery_unknown");
});

test("an agent outlives a restart of the server, and does not repeat the order that it was running", async () => {
  const notify = `echo 1 >> began; ${waitsFor("go")}; ${SENDS}`;
  const { host, personFor } = await stoppedJob("restart", { notify, periods: ["before", "after"] });
  const agent = await host.startAgent();
  await personFor("before").resume(NOT_SENT);
  await expect.poll(() => host.lines("began")).toHaveLength(1);

  await server.kill("SIGKILL");
  await agent.printed(/keeps trying/);
  host.write("go");
  await server.restart();

  await expect.poll(personFor("before").verdict).toBe("ok/reported");
  await personFor("after").resume(NOT_SENT);
  await expect.poll(personFor("after").verdict).toBe("ok/reported");
  expect(host.lines("sent")).toEqual(["before", "after"]);
});

test("an agent that is told to stop ends its stage and reports that", async () => {
  const { host, person } = await stoppedJob("stopped", { notify: `echo 1 >> began; ${waitsFor("never")}` });
  const agent = await host.startAgent();
  await person.resume(NOT_SENT);
  await expect.poll(() => host.lines("began")).toHaveLength(1);

  expect(await agent.stop()).toBe(0);
  expect(await person.decision()).toMatchObject({ reason: "delivery_unknown", gate: { action: "locked" } });
});

test("a host whose stages differ from the order's, or whose file is broken, declines it with the cause", async () => {
  const { host, person, configure } = await stoppedJob("differs");
  await host.startAgent();
  const declined = async (): Promise<string> => {
    const orderId = await person.resume(NOT_SENT);
    await expect.poll(() => order(orderId)).toMatchObject({ status: "cancelled", endCause: "declined" });
    return (await order(orderId)).endNote;
  };

  configure(SENDS, "save");
  expect(await declined()).toContain("this host has save (save), notify (save)");
  host.write("resumegate.yaml", "jobs:\n  differs:\n    stagse: []\n");
  expect(await declined()).toContain("line 3");
  expect(host.lines("sent")).toEqual([]);
  expect(await person.verdict()).toBe("saved_not_notified/delivery_unknown");
});

test("a result that appears after the order declines it, unless a lead has allowed the repeat", async () => {
  const { host, person, configure } = await stoppedJob("late-arrival", { via: "manual" });
  configure(SENDS, "external", "test -e arrived || exit 3");
  const orderId = await person.resume(NOT_SENT);
  host.write("arrived");
  expect(await host.run(["resume", orderId])).toMatchObject({ code: 1 });
  expect(await order(orderId)).toMatchObject({ endCause: "declined", endNote: expect.stringContaining("now finds") });
  expect(host.lines("sent")).toEqual([]);

  await person.answer();
  await person.post("/answers", { item: "done:notify", answer: "yes" });
  await person.post("/repeats", { stage: "notify", reason: "It went to the wrong room." });
  expect(await host.run(["resume", await person.resume()])).toMatchObject({ code: 0 });
  expect(host.lines("sent")).toEqual([PERIOD]);
});

test("a manual order waits for its command, which works once however often it is pasted", async () => {
  const { host, person } = await stoppedJob("manual", { via: "manual" });
  await host.startAgent();
  const orderId = await person.resume(NOT_SENT);

  host.write("other.yaml", "jobs:\n  other:\n    stages: [{ name: a, kind: save, run: x }]\n");
  const misplaced = await host.run(["resume", orderId, "--config", "other.yaml"]);
  expect(misplaced).toMatchObject({ code: 1, output: expect.stringContaining('has no job "manual"') });
  expect((await order(orderId)).status).toBe("issued");

  const pasted = await Promise.all([1, 2, 3].map(() => host.run(["resume", orderId])));
  expect(pasted.map(({ code }) => code).sort()).toEqual([0, 1, 1]);
  expect(await host.run(["resume", orderId])).toMatchObject({ code: 1 });
  expect([host.lines("saved"), host.lines("sent")]).toEqual([[PERIOD], [PERIOD]]);
  expect(await person.verdict()).toBe("ok/reported");
});

test("an agent whose token is refused says so and ends", async () => {
  const { host } = await stoppedJob("refused");
  const otherJobs = { RESUMEGATE_TOKEN: await server.jobToken(["another"]) };
  expect(await host.run(["agent"], otherJobs)).toMatchObject({ code: 1, output: expect.stringContaining("refused") });
  expect(await host.run(["agent"], { RESUMEGATE_TOKEN: "wrong" })).toMatchObject({ code: 1 });
});
