import { readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { groupIsAlive } from "@/lib/runner/system/process-group";
import { jobHost, says, waitsFor } from "../support/example-job-host";
import { setUpJob, stage } from "../support/runner-job";
import { useSharedServer } from "../support/shared-server";

const CONFIRMS = says({ effect: { state: "confirmed" } });

const server = useSharedServer();

const setUp = (job: string, settings: object, period?: string) => setUpJob(server, job, settings, period);

test("the server knows that an external stage is in doubt before it starts, and each record repeats the rest", async () => {
  const { host, args, person, reports } = await setUp("records", {
    stages: [
      stage("fetch", "input", says({ input: { id: "a.csv", rows: 3 }, costUsd: 0.25 })),
      stage("save", "save", says({ artifact: { location: "out", check: "passed" }, effect: { state: "confirmed" } })),
      stage("notify", "external", `echo > began.txt 1; ${waitsFor("go")}; ${CONFIRMS}; ${says({ costUsd: 0.5 })}`),
    ],
  });
  const run = host.start(args);
  await expect.poll(() => host.lines("began.txt")).toHaveLength(1);
  const known = { lastStage: "save", input: { id: "a.csv", rows: 3 }, artifact: { location: "out" } };
  expect((await reports()).at(-1)).toMatchObject({ ...known, effects: [{ stage: "notify", state: "unknown" }] });

  host.write("go");
  expect(await run.exited).toBe(0);
  expect(await person.verdict()).toBe("ok/verified");
  const all = await reports();
  expect(all[0]).not.toHaveProperty("lastStage");
  expect(all.at(-1)).toMatchObject({ ...known, lastStage: "notify", costUsd: 0.75, effects: [{ state: "confirmed" }] });
  expect(new Set(all.map((report) => report.startedAt)).size).toBe(1);
  expect(new Set(all.map((report) => report.lastSeenAt)).size).toBe(all.length);
});

test("heartbeats go on through a stage that says nothing", async () => {
  const { host, args, reports } = await setUp("long", {
    silenceSeconds: 2,
    stages: [stage("save", "save", waitsFor("go"))],
  });
  const run = host.start(args);
  await run.printed(/Running save/);
  await expect.poll(async () => (await reports()).length).toBeGreaterThan(5);
  host.write("go");
  expect(await run.exited).toBe(0);
});

test("an external stage that exits 0 in silence stops the run, for a person to check", async () => {
  const { host, args, person } = await setUp("mute", {
    stages: [stage("save", "save", ":"), stage("notify", "external", ":"), stage("tidy", "compute", "echo 1 > tidied")],
  });
  expect(await host.run(args)).toMatchObject({ code: 2, output: expect.stringContaining("did not confirm") });
  expect(await person.verdict()).toBe("saved_not_notified/delivery_unknown");
  expect(host.lines("tidied")).toEqual([]);
});

test("a confirmed empty input ends the run well, with nothing written", async () => {
  const { host, args, person } = await setUp("quiet", {
    stages: [
      stage("fetch", "input", says({ input: { rows: 0, emptyConfirmed: true } })),
      stage("save", "save", "echo 1 > saved"),
    ],
  });
  expect(await host.run(args)).toMatchObject({ code: 0 });
  expect(await person.verdict()).toBe("ok/nothing_to_do");
  expect(host.lines("saved")).toEqual([]);
});

test("a program that is not there has written nothing", async () => {
  const { host, args, person } = await setUp("no-program", { stages: [stage("save", "save", ["./no-such-program"])] });
  expect(await host.run(args)).toMatchObject({ code: 2, output: expect.stringContaining("was not found") });
  expect(await person.verdict()).toBe("stopped_at_input/write_refused");
});

test("a time limit ends a stage's whole process group, even what ignores SIGTERM, and leaves the effect unknown", async () => {
  const stubborn = `trap '' TERM; echo $$ > group; ${says({ effect: { state: "not_done" } })}; (${waitsFor("never")}) &`;
  const { host, args, person } = await setUp("slow", {
    stages: [stage("save", "save", ":"), stage("notify", "external", stubborn, { timeoutSeconds: 3 })],
  });
  expect(await host.run(args)).toMatchObject({ code: 2, output: expect.stringContaining("timed out after 3 s") });
  expect(host.lines("group")).toHaveLength(1);
  expect(groupIsAlive(Number(host.lines("group")[0]))).toBe(false);
  expect(await person.verdict()).toBe("saved_not_notified/delivery_unknown");
});

test.each(["SIGINT", "SIGTERM"] as const)("%s ends the stage's process group and is reported", async (signal) => {
  const { host, args, person } = await setUp(signal, {
    stages: [stage("save", "save", `(${waitsFor("never")}) & echo $$ > group; wait`)],
  });
  const run = host.start(args);
  await expect.poll(() => host.lines("group")).toHaveLength(1);
  const group = Number(host.lines("group")[0]);
  expect(groupIsAlive(group)).toBe(true);

  expect(await run.stop(signal)).toBe(2);
  expect(groupIsAlive(group)).toBe(false);
  expect(await person.verdict()).toBe("unknown/partial_write");
  expect((await person.decision()).runs[0].reason).toContain(signal);
});

test("the log stays on the host unless it is asked for, and then its end is sent", async () => {
  const { host, args, reports } = await setUp("logs", {
    stages: [stage("fetch", "input", "seq 30000; echo the last words; exit 7")],
  });
  expect((await host.run(args)).output).toContain("the last words");
  expect(JSON.stringify(await reports())).not.toContain("the last words");

  expect((await host.run([...args, "--send-log"])).output).toContain("the last words");
  expect((await reports()).at(-1)).toMatchObject({
    exitCode: 7,
    log: expect.stringMatching(/30000\nthe last words\n$/),
  });
});

test.each([
  ["a path", "../../../../escaped"],
  ["two dots", ".."],
  ["a substitution", "$(touch hacked)`touch hacked`"],
  ["quotes", `'; touch hacked; "`],
  ["an option", "-rf /"],
  ["more bytes than a file name takes", "期".repeat(200)],
])("a period of %s reaches a command as text, in a run and a resume, and keeps to its folder", async (_, period) => {
  const name = "../$(touch hacked)";
  const tells = `printf '%s\\n' "$RESUMEGATE_PERIOD" "$RESUMEGATE_STAGE" "$RESUMEGATE_WORK_DIR" >> told; test -e go`;
  const { host, args, person } = await setUp("../odd names", { stages: [stage(name, "input", tells)] }, period);
  expect(await host.run(args)).toMatchObject({ code: 2 });
  host.write("go");
  expect(await host.run(["resume", await person.resume()])).toMatchObject({ code: 0 });

  const work = host.lines("told")[2]!;
  expect(host.lines("told")).toEqual([period, name, work, period, name, work]);
  expect(path.relative(host.folder, work)).toMatch(/^\.resumegate\/jobs\/[\w-]+\/[\w-]+\/work$/);
  expect(readdirSync(host.folder).sort()).toEqual([".resumegate", "go", "resumegate.yaml", "told"]);
});

test("a stage gets the file's variables and not the runner's token", async () => {
  const { host, args } = await setUp("env", {
    env: { A: "job", B: "job" },
    stages: [stage("fetch", "input", 'echo "$A $B [$RESUMEGATE_TOKEN]" > told', { env: { B: "stage" } })],
  });
  await host.run(args);
  expect(host.lines("told")).toEqual(["job stage []"]);
});

test("the period comes from the schedule; without one, each run is a period of its own", async () => {
  const stages = [stage("save", "save", 'echo "$RESUMEGATE_PERIOD" >> told')];
  const host = jobHost(server.url, await server.jobToken());
  const monthly = { schedule: { cron: "0 0 1 * *", timeZone: "UTC" }, period: { unit: "month", offset: -1 }, stages };
  host.configure({ monthly, unscheduled: { stages } });
  const current = async () => (await server.ok("GET", "/jobs/monthly/current-period")).period;

  await server.ok("PUT", "/jobs/monthly", { body: { ...monthly, stages: [{ name: "save", kind: "save" }] } });
  const before = await current();
  for (const job of ["monthly", "unscheduled", "unscheduled"]) expect((await host.run(["run", job])).code).toBe(0);
  const [month, ...own] = host.lines("told");
  expect([before, await current()]).toContain(month);

  const { items } = await server.ok("GET", "/periods", { query: { job: "unscheduled", state: "ok" } });
  expect(items.map((row: any) => row.period).sort()).toEqual(own.sort());
});

test("a change of a confirmed job's stages waits for a person, and the job runs meanwhile", async () => {
  const save = stage("save", "save", "echo 1 >> saved");
  const { host, args } = await setUp("changed", { stages: [stage("fetch", "input", ":"), save] });
  await server.ok("PUT", "/jobs/changed", { body: { stages: [{ name: "save", kind: "save" }] } });

  expect(await host.run(args)).toMatchObject({ code: 0, output: expect.stringContaining("waits for a person") });
  expect(host.lines("saved")).toHaveLength(1);
  expect(await server.ok("GET", "/decision", { query: { job: "changed", period: "2026-10-02" } })).toMatchObject({
    state: "ok",
  });
  expect(await server.ok("GET", "/jobs/changed")).toMatchObject({
    stages: [{ name: "save" }],
    pendingChange: { change: { stages: [{ name: "fetch" }, { name: "save" }] } },
  });
});

test.each(["job", "person"])(
  "what a person set and the file leaves out survives a run with a %s's token",
  async (who) => {
    const job = `kept-${who}`;
    const { host, args } = await setUp(job, { graceSeconds: 7, stages: [stage("save", "save", ":")] });
    const set = {
      urgent: true,
      needsApproval: true,
      paused: true,
      caps: { resumes: 1 },
      stages: [{ name: "save", kind: "save", repeatSafe: "content_keyed" }],
    };
    await server.ok("PUT", `/jobs/${job}`, { body: set });

    const env = who === "person" ? { RESUMEGATE_TOKEN: server.adminToken } : undefined;
    expect(await host.run(args, env)).toMatchObject({ code: 0 });
    expect(await server.ok("GET", `/jobs/${job}`)).toMatchObject({ ...set, graceSeconds: 7, pendingChange: null });
  },
);

test("a bad file, cron line, period or address gets one line with the cause, and nothing runs", async () => {
  const { host, args } = await setUp("bad", {});
  const refusal = async (cause: RegExp, extra: string[] = [], env = {}) => {
    const { code, output } = await host.run([...args, ...extra], env);
    expect({ code, lines: output.trim().split("\n") }).toEqual({ code: 1, lines: [expect.stringMatching(cause)] });
  };
  const good = "jobs:\n  bad:\n    stages:\n      - { name: save, kind: save, run: echo 1 > saved }\n";

  host.write("resumegate.yaml", good.replace("kind: save", "kind: safe"));
  await refusal(/resumegate\.yaml, line 4: jobs\.bad\.stages\.0\.kind: Give one of/);
  host.write("resumegate.yaml", `${good}    schedule:\n      timeZone: UTC\n      cron: 61 9 * * *\n`);
  await refusal(/resumegate\.yaml, line 7: jobs\.bad\.schedule\.cron: /);
  host.write("resumegate.yaml", good);
  await refusal(/other\.yaml: There is no such file/, ["--config", "other.yaml"]);
  await refusal(/--period: This must not be empty/, ["--period", ""]);
  await refusal(/RESUMEGATE_URL is not set/, [], { RESUMEGATE_URL: "" });
  expect(host.lines("saved")).toEqual([]);
  expect((await server.api("GET", "/jobs/bad")).status).toBe(404);
});
