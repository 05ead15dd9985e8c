import path from "node:path";
import { describe, expect, test } from "vitest";
import { readPeriodJournals } from "@/lib/runner/state/journal";
import { groupIsAlive } from "@/lib/runner/system/process-group";
import { jobHost, says, waitsFor, type JobHost } from "../support/example-job-host";
import { RESUMEGATE_BIN, startNode } from "../support/example-process";
import { freePort } from "../support/free-port";
import { PERIOD, setUpJob, stage } from "../support/runner-job";
import { useSharedServer } from "../support/shared-server";
import { typedCommand } from "../support/typed-command";

const server = useSharedServer();

const RESUMEGATE = `"${process.execPath}" "${RESUMEGATE_BIN}"`;
const WRITES = 'echo "$RESUMEGATE_STAGE" >> effects';
const CONFIRMS = says({ effect: { state: "confirmed" } });
const REFUSED_UNTIL_REPAIRED = `test -e repaired || { ${says({ effect: { state: "not_done" } })}; exit 9; }`;
const held = (name: string) => `echo $$ > ${name}.pid; ${waitsFor("go")}`;
const check = 'grep -qx "$RESUMEGATE_STAGE" effects || exit 3';

function diamond(left: string, right: string, more: object = {}) {
  return {
    stages: [
      stage("fetch", "input", "echo fetch >> reads"),
      stage("left", "save", left, { check }),
      stage("right", "save", right, { check, needs: ["fetch"] }),
      stage("notify", "external", `${WRITES}; ${CONFIRMS}`, { check, needs: ["left", "right"] }),
    ],
    ...more,
  };
}

async function bothBegun(host: JobHost): Promise<number[]> {
  const pids = () => [...host.lines("left.pid"), ...host.lines("right.pid")].map(Number);
  await expect.poll(pids).toHaveLength(2);
  return pids();
}

function lastInJournal(host: JobHost, name: string) {
  const journals = readPeriodJournals({ name, stateDirectory: path.join(host.folder, ".resumegate") }, PERIOD);
  return journals.at(-1)?.entries.at(-1)?.record;
}

test("a diamond that fails in one branch lets the other finish, and its resume makes each effect once", async () => {
  const job = diamond(`${REFUSED_UNTIL_REPAIRED}; ${WRITES}`, `${held("right")}; ${WRITES}`);
  const { host, args, person, reports } = await setUpJob(server, "diamond", job);
  const run = host.start(args);
  const states = async () => (await reports()).at(-1)?.stageStates;
  await expect.poll(states).toEqual({ fetch: "succeeded", left: "failed", right: "running" });
  host.write("go");
  expect(await run.exited).toBe(2);
  expect((await reports()).at(-1)).toMatchObject({
    status: "failed",
    failedStage: "left",
    exitCode: 9,
    stageStates: { right: "succeeded", notify: "skipped" },
  });
  expect((await host.run(args)).code).toBe(75);

  await person.answer({ "done:left": "no", "done:notify": "no" });
  const { token } = await server.person("responder");
  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: token };
  const preview = await typedCommand(["plan", "diamond", "--from", PERIOD, "--dry-run"], env).finish();
  expect(preview.output).toMatch(/Runs: left, notify\n +Reuses: fetch, right\n/);
  const terminal = typedCommand(["decide", "diamond"], env);
  const keeps = (await person.decision()).checklist.map(() => "");
  const { output } = await terminal.finish(...keeps, "resume", "The share is back.");
  expect(output).toMatch(/notify \(.*\), which needs left, right/);
  expect(output).toMatch(/will run: left, notify\n.*reused, and will not run: fetch, right\n/);

  host.write("repaired");
  const resumed = await host.run(["resume", (await person.decision()).orders[0].id]);
  expect(resumed).toMatchObject({ code: 0, output: expect.stringContaining("not running again: fetch, right") });
  expect([host.lines("reads"), host.lines("effects")]).toEqual([["fetch"], ["right", "left", "notify"]]);
  expect(await person.verdict()).toMatch(/^ok/);
});

test("after a kill while two siblings run, both are on record, and a resume waits for both", async () => {
  const job = diamond(`${WRITES}; ${held("left")}`, `${held("right")}; ${WRITES}`, { silenceSeconds: 2 });
  const { host, args, person, reports } = await setUpJob(server, "killed-fork", job);
  const run = host.start(args);
  const [left, right] = (await bothBegun(host)) as [number, number];
  await run.stop("SIGKILL");
  const begun = { fetch: "succeeded", left: "running", right: "running" };
  expect([lastInJournal(host, "killed-fork")?.stageStates, (await reports()).at(-1).stageStates]).toEqual([
    begun,
    begun,
  ]);

  process.kill(-left, "SIGKILL");
  await expect.poll(person.verdict).toBe("unknown/silent");
  const answers = { "done:right": "no", "done:notify": "no" } as const;
  const early = await host.run(["resume", await person.resume(answers)]);
  expect(early).toMatchObject({ code: 1, output: expect.stringMatching(/Stage "right" of run \S+ is still running/) });

  process.kill(-right, "SIGKILL");
  await expect.poll(() => groupIsAlive(right)).toBe(false);
  host.write("go");
  expect(await host.run(["resume", await person.resume(answers)])).toMatchObject({ code: 0 });
  expect(host.lines("effects")).toEqual(["left", "right", "notify"]);
  expect(await person.verdict()).toMatch(/^ok/);
});

test("a signal ends every running stage, and no other begins", async () => {
  const job = diamond(held("left"), held("right"), { stagesAtOnce: 2 });
  job.stages.push({ ...stage("third", "save", WRITES), needs: ["fetch"] } as any);
  const { host, args, reports } = await setUpJob(server, "stopped-fork", job);
  const run = host.start(args);
  const groups = await bothBegun(host);
  expect(await run.stop()).toBe(2);
  expect([groups.filter(groupIsAlive), host.lines("effects")]).toEqual([[], []]);
  expect((await reports()).at(-1)).toMatchObject({
    reason: expect.stringMatching(/"left" was ended.*"right" was ended/),
    stageStates: { left: "failed", right: "failed", third: "skipped", notify: "skipped" },
  });
});

test("with stagesAtOnce: 1 the stages take turns, and a time limit is one stage's own", async () => {
  const job = diamond(
    `echo in >> turns; trap 'echo out >> turns; exit' TERM; ${waitsFor("never")}`,
    "echo right >> turns",
  );
  Object.assign(job.stages[1]!, { timeoutSeconds: 1 });
  const { host, args } = await setUpJob(server, "in-turn", { ...job, stagesAtOnce: 1 });
  expect(await host.run(args)).toMatchObject({ code: 2, output: expect.stringContaining('"left" timed out') });
  expect(host.lines("turns")).toEqual(["in", "out", "right"]);
});

test("siblings share the run's retries, and its cost is their sum", async () => {
  const flaky = (name: string) => stage(name, "compute", `${WRITES}; ${says({ costUsd: 1 })}; exit 1`, { needs: [] });
  const retry = { count: 3, seconds: 60, costUsd: 100 };
  const { host, args, reports } = await setUpJob(server, "shared-retries", { retry, stages: [flaky("a"), flaky("b")] });
  expect((await host.run(args)).code).toBe(2);
  expect([host.lines("effects").length, (await reports()).at(-1).costUsd]).toEqual([5, 5]);
});

test("the last lines of a failed stage are kept whole, however much a sibling prints into the same file", async () => {
  const noisy = `${waitsFor("printed")}; yes noise | head -n 20000; touch go`;
  const job = diamond(`echo the disk is full; touch printed; ${waitsFor("go")}; exit 1`, noisy, { sendLog: true });
  const { host, args } = await setUpJob(server, "noisy-fork", job);
  const toFile = `require("node:child_process").spawnSync("sh", ["-c", ${JSON.stringify(`${RESUMEGATE} ${args.join(" ")} > out 2>&1`)}])`;
  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await server.jobToken(["noisy-fork"]) };
  await startNode(["-e", toFile], { cwd: host.folder, env }).exited;
  expect(lastInJournal(host, "noisy-fork")?.log).toMatch(/noise\n--- left ---\nthe disk is full\n$/);
  expect(host.lines("out").filter((line) => line === "noise")).toHaveLength(20_000);
});

test("siblings that work through the same IDs each keep their own items", async () => {
  const send = (refuses: string) =>
    `${RESUMEGATE} each -- sh -c 'touch $RESUMEGATE_STAGE.began; ${waitsFor("mail.began")}; ${waitsFor("sms.began")}; ` +
    `test $1 != ${refuses} -o -e repaired || exit 77; echo "$RESUMEGATE_STAGE $1" >> sent' - {} < ids`;
  const { host, args, person } = await setUpJob(server, "two-lists", {
    stages: [stage("mail", "external", send("7")), stage("sms", "external", send("12"), { needs: [] })],
  });
  const ids = Array.from({ length: 25 }, (_, index) => index);
  host.write("ids", ids.join("\n"));
  expect((await host.run(args)).code).toBe(2);
  expect((await person.decision()).items).toMatchObject(Array(2).fill({ total: 25, done: 24, refused: 1 }));

  host.write("repaired");
  expect(await host.run(["resume", await person.resume()])).toMatchObject({ code: 0 });
  expect(host.lines("sent").sort()).toEqual(ids.flatMap((id) => [`mail ${id}`, `sms ${id}`]).sort());
  expect(await person.verdict()).toMatch(/^ok/);
});

test("a kill in two lists at once leaves only the item of each in doubt", async () => {
  const stops = `echo $RESUMEGATE_STAGE >> held; ${waitsFor("go")}`;
  const send = `echo $$ > $RESUMEGATE_STAGE.pid; seq 30 | ${RESUMEGATE} each -- sh -c 'test $1 != 3 || { ${stops}; }' - {}`;
  const { host, args, person } = await setUpJob(server, "killed-lists", {
    silenceSeconds: 2,
    stages: [stage("left", "external", send), stage("right", "external", send, { needs: [] })],
  });
  const run = host.start(args);
  await expect.poll(() => host.lines("held")).toHaveLength(2);
  await run.stop("SIGKILL");
  for (const group of await bothBegun(host)) process.kill(-group, "SIGKILL");
  expect((await host.run(["flush"])).code).toBe(0);
  await expect.poll(person.verdict).toMatch(/^unknown/);
  expect((await person.decision()).items).toMatchObject(Array(2).fill({ total: 30, done: 2, inDoubt: 1 }));
});

test("a branch with nothing to do leaves the period done, and no second start repeats the other", async () => {
  const job = diamond("exit 3", WRITES);
  Object.assign(job.stages[1]!, { skipExit: [3] });
  const { host, args, person } = await setUpJob(server, "idle-branch", job);
  expect((await host.run(args)).code).toBe(0);
  expect(await person.verdict()).toBe("ok/reported");
  expect([(await host.run(args)).code, host.lines("effects")]).toEqual([75, ["right"]]);
});

test("what a skipExit leaves out stays out in the resume of another branch", async () => {
  const { host, args, person } = await setUpJob(server, "holiday", {
    stages: [
      stage("workday", "compute", "exit 3", { skipExit: [3] }),
      stage("fetch", "input", "test -e repaired", { needs: [] }),
      stage("send", "external", `${WRITES}; ${CONFIRMS}`, { needs: ["workday", "fetch"] }),
    ],
  });
  expect([(await host.run(args)).code, await person.verdict()]).toEqual([2, "stopped_at_input/input_failed"]);
  host.write("repaired");
  expect(await host.run(["resume", await person.resume()])).toMatchObject({ code: 0 });
  expect([host.lines("effects"), await person.verdict()]).toEqual([[], "ok/nothing_to_do"]);
});

describe("an empty input that a resume reuses", () => {
  const EMPTY = says({ input: { rows: 0, emptyConfirmed: true } });
  const shops = {
    stages: [
      stage("east", "input", `test -e orders || ${EMPTY}`),
      stage("west", "input", `test -e repaired && ${EMPTY}`, { needs: [] }),
      stage("send", "external", `${WRITES}; ${CONFIRMS}`, { needs: ["east", "west"] }),
    ],
  };

  test("feeds nothing, also in a second resume", async () => {
    const { host, args, person } = await setUpJob(server, "no-orders", shops);
    expect((await host.run(args)).code).toBe(2);
    expect((await host.run(["resume", await person.resume()])).code).toBe(2);
    host.write("repaired");
    const resumed = await host.run(["resume", await person.resume()]);
    expect(resumed).toMatchObject({ code: 0, output: expect.stringContaining("not running again: east") });
    expect([host.lines("effects"), await person.verdict()]).toEqual([[], "ok/nothing_to_do"]);
  });

  test("is not taken as empty once another host has read it again", async () => {
    const { host, args, person } = await setUpJob(server, "late-orders", shops);
    const other = await setUpJob(server, "late-orders", shops);
    other.host.write("orders");
    expect([(await host.run(args)).code, (await other.host.run(args)).code]).toEqual([2, 2]);
    host.write("repaired");
    const resumed = await host.run(["resume", await person.resume()]);
    expect(resumed).toMatchObject({ code: 0, output: expect.stringContaining("not running again: east") });
    expect(host.lines("effects")).toEqual(["send"]);
  });
});

test("a skipExit that a resume reuses still leaves out what depends on it", async () => {
  const { host, args, person } = await setUpJob(server, "holiday-refetch", {
    stages: [
      stage("workday", "compute", "exit 3", { skipExit: [3] }),
      stage("fetch", "input", "true", { needs: [] }),
      stage("archive", "save", `${REFUSED_UNTIL_REPAIRED}; ${WRITES}`),
      stage("send", "external", `${WRITES}; ${CONFIRMS}`, { needs: ["workday", "fetch"] }),
    ],
  });
  expect((await host.run(args)).code).toBe(2);
  host.write("repaired");
  await person.answer();
  const { json } = await person.post("/resumes", { fromStage: "fetch", reason: "Read the input again." });
  expect(await host.run(["resume", json.orderId])).toMatchObject({ code: 0 });
  expect([host.lines("effects"), await person.verdict()]).toEqual([["archive"], "ok/reported"]);
});

test("a host whose graph is not the request's declines it", async () => {
  const job = diamond(REFUSED_UNTIL_REPAIRED, WRITES);
  const { host, args, person } = await setUpJob(server, "other-graph", job);
  await host.run(args);
  const order = await person.resume({ "done:left": "no", "done:notify": "no" });
  host.configure({ "other-graph": { stages: job.stages.map((each) => ({ ...each, needs: undefined })) } });
  const declined = await host.run(["resume", order]);
  expect(declined).toMatchObject({ code: 1, output: expect.stringContaining("right (save, needs fetch)") });
  expect((await person.decision()).orders).toMatchObject([{ decline: { code: "stages_differ" } }]);
  expect(host.lines("effects")).toEqual(["right"]);
});

test("with no server, the journal allows a second start only while no branch has written", async () => {
  const host = jobHost(`http://127.0.0.1:${await freePort()}`, "unused");
  const start = async () =>
    (await host.run(["run", "alone", "--period", PERIOD], { RESUMEGATE_RETRY_SECONDS: "0" })).code;
  const job = diamond(REFUSED_UNTIL_REPAIRED.replace("repaired", "never"), `${REFUSED_UNTIL_REPAIRED}; ${WRITES}`);
  host.configure({ alone: job });
  expect(await start()).toBe(2);
  host.write("repaired");
  expect([await start(), await start(), host.lines("effects")]).toEqual([2, 75, ["right"]]);
});

test("a drill expects a sibling to go on, and resumes only the broken branch", async () => {
  const save = `mkdir "$OUT/$RESUMEGATE_STAGE/$$"`;
  const destination = (name: string) => ({
    count: `ls "$OUT/${name}" 2>/dev/null | wc -l`,
    break: `rmdir "$OUT/${name}"`,
    repair: `mkdir -p "$OUT/${name}"`,
  });
  const { host } = await setUpJob(server, "drilled-fork", {
    env: { OUT: "real" },
    stages: [stage("left", "save", save), stage("right", "save", save, { needs: [] })],
    drill: {
      env: { OUT: "$RESUMEGATE_DRILL_DIR" },
      setUp: 'mkdir "$OUT/left" "$OUT/right"',
      destinations: { left: destination("left"), right: destination("right") },
    },
  });
  await server.ok("PUT", "/jobs/drilled-fork", { body: {} });
  const { code, output } = await host.run(["drill", "drilled-fork"]);
  expect(output).toContain(
    "It stopped in left with 0 outputs from left and 1 output from right. A resume from left left 1",
  );
  expect(code).toBe(0);
});
