import { spawn } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { groupIsAlive } from "@/lib/runner/system/process-group";
import { endProcess, removeFolder } from "../support/clean-up";
import { onCall } from "../support/example-on-call";
import { BIN } from "../support/server";
import { useServer } from "../support/stops";

const PERIOD = "2026-10-02";
const STAGES = ["--stage=fetch:input", "--stage=save:save", "--stage=notify:external"];
const WAIT = "until [ -e go ]; do sleep 0.05; done";
const server = useServer();
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "resumegate-wrap-")));
afterAll(() => removeFolder(scratch));

/** An empty folder on a host whose PATH has `resumegate`. */
async function newHost(program = BIN) {
  const job = `wrapped ${randomUUID()}`;
  const folder = mkdtempSync(path.join(scratch, "host-"));
  const bin = path.join(folder, "bin");
  mkdirSync(bin);
  const write = (name: string, text = "") => writeFileSync(path.join(folder, name), text, { mode: 0o755 });
  write("bin/resumegate", `#!/bin/sh\nexec node "${program}" "$@"\n`);
  symlinkSync(process.execPath, path.join(bin, "node"));
  const env = {
    PATH: `${bin}:/usr/bin:/bin`,
    HOME: folder,
    TMPDIR: scratch,
    RESUMEGATE_URL: server.url,
    RESUMEGATE_TOKEN: await server.jobToken([job]),
  };

  function start(args: string[], { cwd = folder, more = {} } = {}) {
    const child = spawn(process.execPath, [program, ...args], { cwd, env: { ...env, ...more } as any });
    onTestFinished(() => endProcess(child));
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) child[name].on("data", (text) => (printed[name] += text));
    return { child, printed, ended: once(child, "close").then(([code, signal]) => ({ code, signal, ...printed })) };
  }
  const read = (name: string) =>
    existsSync(path.join(folder, name)) ? readFileSync(path.join(folder, name), "utf8") : "";
  return {
    job,
    folder,
    start,
    write,
    read,
    wrap: (script: string, ...flags: string[]) =>
      start(["run", "--job", job, "--period", PERIOD, ...flags, "--", "sh", "-c", script]),
    person: onCall(server.api, job, PERIOD),
    async last() {
      const { items } = await server.ok("GET", "/records", { query: { job, period: PERIOD } });
      return items
        .map((item: any) => item.report)
        .filter((report: any) => report.lastSeenAt)
        .sort((a: any, b: any) => a.lastSeenAt.localeCompare(b.lastSeenAt))
        .at(-1);
    },
  };
}

test.each([[[]], [["--send-log"]]])("a good run passes its streams through and adds nothing: %j", async (flags) => {
  const host = await newHost();
  const run = host.wrap('cat; echo "$RESUMEGATE_PERIOD $RESUMEGATE_TOKEN" >&2', ...flags);
  run.child.stdin.end("入力\n");
  expect(await run.ended).toEqual({ code: 0, signal: null, stdout: "入力\n", stderr: `${PERIOD} \n` });
  const last = await host.last();
  expect(last).toMatchObject({ status: "succeeded", lastStage: "run" });
  expect(last.log).toEqual(flags.length ? expect.stringContaining("入力") : undefined);

  const again = await host.wrap("echo twice").ended;
  expect(again).toMatchObject({ code: 75, stdout: "" });
});

test("with --send-log, much output arrives whole, /dev/stderr works, and a reader that leaves ends the command", async () => {
  const whole = await (await newHost()).wrap("seq 500000; echo end > /dev/stderr", "--send-log").ended;
  expect(whole).toMatchObject({ code: 0, stderr: "end\n" });
  expect(whole.stdout === `${Array.from({ length: 500_000 }, (_, at) => at + 1).join("\n")}\n`).toBe(true);

  const endless = (await newHost()).wrap("exec yes", "--send-log");
  endless.child.stdout.once("data", () => endless.child.stdout.destroy());
  expect((await endless.ended).signal).toBe("SIGPIPE");
});

test.each([
  ["exit 42", [], { code: 42 }, "exited with code 42"],
  ["kill -KILL $$", [], { signal: "SIGKILL" }, "killed by SIGKILL"],
  ["kill -USR1 $$", [], { signal: "SIGUSR1" }, "killed by SIGUSR1"],
  ["sleep 600 & sleep 600", ["--timeout", "0.2"], { code: 124 }, "timed out"],
])("it ends as `%s` does", async (script, flags, end, reason) => {
  const host = await newHost();
  expect(await host.wrap(script, ...flags).ended).toMatchObject({ ...end, stderr: expect.stringContaining(reason) });
  expect(await host.last()).toMatchObject({ status: "failed", failedStage: "run" });
});

test("a command that is not there exits with 127, and leaves its period free", async () => {
  const host = await newHost();
  const typo = await host.start(["run", "--job", host.job, "--period", PERIOD, "--", "no-such-program"]).ended;
  expect(typo).toMatchObject({ code: 127, stderr: expect.stringContaining("was not found") });
  expect((await host.wrap("true").ended).code).toBe(0);
});

test.each(["DB_KEY=hunter2", "./hunter2"])("the word %s, which is no program, stays on the host", async (word) => {
  const host = await newHost();
  writeFileSync(path.join(host.folder, "hunter2"), "");
  const { stderr } = await host.start(["run", "--job", host.job, "--period", PERIOD, "--", word, "./job.sh"]).ended;
  expect(stderr).toContain(word);
  const records = JSON.stringify(await server.ok("GET", "/records", { query: { job: host.job, period: PERIOD } }));
  expect(records).toContain("could not be started");
  expect(records).not.toMatch(/hunter2|DB_KEY|job\.sh/);
});

test("signals reach the command, which decides what they mean", async () => {
  const host = await newHost();
  const run = host.wrap("trap 'echo usr1' USR1; trap 'echo hup' HUP; echo up; while :; do sleep 0.05; done");
  for (const [seen, signal] of [
    ["up", "SIGUSR1"],
    ["usr1", "SIGHUP"],
    ["hup", "SIGTERM"],
  ] as const) {
    await expect.poll(() => run.printed.stdout).toContain(seen);
    run.child.kill(signal);
  }
  expect((await run.ended).signal).toBe("SIGTERM");
  expect((await host.last()).reason).toContain("killed by SIGTERM");
});

test("the schedule and the period's rule reach the server, and name the period", async () => {
  const host = await newHost();
  const flags = ["--cron", "0 0 1 * *", "--time-zone", "Asia/Tokyo", "--period", "month:-1"];
  const run = await host.start(["run", "--job", host.job, ...flags, "--", "printenv", "RESUMEGATE_PERIOD"]).ended;
  expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d{4}-\d\d\n$/) });
  expect(await server.ok("GET", `/jobs/${encodeURIComponent(host.job)}`)).toMatchObject({
    schedule: { cron: "0 0 1 * *", timeZone: "Asia/Tokyo" },
    period: { unit: "month", offset: -1 },
  });
});

test.each([
  [["touch", "ran"], "Put -- before"],
  [["--cron", "61 * * * *", "--", "touch", "ran"], "--cron"],
  [["--period", "day", "--", "touch", "ran"], "needs --cron"],
  [["--stage", "save", "--", "touch", "ran"], "NAME:KIND"],
  [[...STAGES, "--check", "true", "--", "touch", "ran"], "STAGE:COMMAND"],
])("%j runs nothing, and says why", async (args, cause) => {
  const host = await newHost();
  const run = await host.start(["run", "--job", host.job, ...args]).ended;
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(existsSync(path.join(host.folder, "ran"))).toBe(false);
});

const SCRIPT = `
  if resumegate stage fetch; then echo fetch >> did; resumegate input did --rows " 3"; fi
  if resumegate stage save; then echo save >> did; echo report > out; resumegate artifact out --check passed; fi
  if resumegate stage notify; then
    echo up; ${WAIT}
    [ -e fixed ] || { resumegate note the chat is down; exit 9; }
    echo notify >> did; resumegate effect confirmed --ref m1
  fi`;

test("a script marks its stages where TMPDIR is too long for a socket", async () => {
  const host = await newHost();
  const parent = path.join(host.folder, "temporary");
  const TMPDIR = path.join(parent, "long".repeat(30));
  mkdirSync(TMPDIR, { recursive: true });
  const script = `for name in fetch save notify; do resumegate stage $name; done; resumegate effect confirmed; ls "${parent}"`;
  const args = ["run", "--job", host.job, "--period", PERIOD, ...STAGES, "--", "sh", "-c", script];
  // A socket whose path was cut short would be made beside TMPDIR, under a name that every run shares.
  expect(await host.start(args, { more: { TMPDIR } }).ended).toMatchObject({ stdout: `${path.basename(TMPDIR)}\n` });
  expect(await host.last()).toMatchObject({ status: "succeeded", lastStage: "notify" });
});

test("a script that skips stages is resumed by the agent, from another folder, with no write repeated", async () => {
  const host = await newHost();
  const run = host.wrap(SCRIPT, ...STAGES, "--skips", "--resume", "agent");
  await expect.poll(() => run.printed.stdout).toBe("up\n");
  expect(await host.last()).toMatchObject({
    lastStage: "save",
    input: { id: path.join(host.folder, "did"), rows: 3 },
    artifact: {
      location: path.join(host.folder, "out"),
      sha256: createHash("sha256").update("report\n").digest("hex"),
    },
    effects: [{ stage: "notify", state: "unknown" }],
  });
  host.write("go");
  expect((await run.ended).code).toBe(9);
  expect((await host.last()).notes).toEqual(["the chat is down"]);
  expect(await host.person.verdict()).toBe("saved_not_notified/delivery_unknown");

  host.write("fixed");
  await server.ok("POST", `/jobs/${encodeURIComponent(host.job)}/confirm`);
  await host.person.resume({ "done:notify": "no" });
  host.start(["agent"], { cwd: scratch });
  await expect.poll(host.person.verdict).toBe("ok/verified");
  expect(host.read("did")).toBe("fetch\nsave\nnotify\n");
});

test("a period is checked by its own --check, though a later one was given another", async () => {
  const host = await newHost();
  await host.wrap("[ -e fixed ] && touch monday", "--check", "[ -e monday ] || exit 3").ended;
  const later = ["--period", "2026-10-03", "--check", "[ -e tuesday ] || exit 3", "--", "touch", "tuesday"];
  expect((await host.start(["run", "--job", host.job, ...later]).ended).code).toBe(0);

  host.write("fixed");
  await server.ok("POST", `/jobs/${encodeURIComponent(host.job)}/confirm`);
  const resumed = await host.start(["resume", await host.person.resume({ "done:run": "no" })]).ended;
  expect([resumed.code, existsSync(path.join(host.folder, "monday"))]).toEqual([0, true]);
});

test("without --skips, a resume that would save again is declined", async () => {
  const host = await newHost();
  host.write("go");
  await host.wrap(SCRIPT, ...STAGES).ended;
  await server.ok("POST", `/jobs/${encodeURIComponent(host.job)}/confirm`);
  const resumed = await host.start(["resume", await host.person.resume({ "done:notify": "no" })]).ended;
  expect(resumed).toMatchObject({ code: 1, stderr: expect.stringContaining("declined") });
  expect(host.read("did")).toBe("fetch\nsave\n");
});

test.each([
  ["an empty input", "resumegate input --rows 0; resumegate stage save", "found no rows"],
  ["a misspelt stage", "resumegate stage svae", "not one of its --stage"],
  ["a stage left out", "resumegate stage notify", "is not the next stage"],
])("after %s, even a careless script does not get to write", async (_, script, cause) => {
  const host = await newHost();
  const run = await host.wrap(`trap '' TERM; ${script}; echo wrote`, ...STAGES).ended;
  expect(run).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test.each([0, 1])("a script that marks nothing and exits with %i may have written", async (code) => {
  const host = await newHost();
  expect((await host.wrap(`exit ${code}`, ...STAGES).ended).code).toBe(code || 2);
  expect((await host.wrap("true", ...STAGES).ended).code).toBe(75);
  const items = (await host.person.decision()).checklist.map((each: any) => each.item);
  expect(items).toEqual(expect.arrayContaining(["done:save", "done:notify"]));
});

test("one refused operation does not show that a plain command wrote nothing", async () => {
  const host = await newHost();
  await host.wrap("echo report > out; resumegate effect not_done --ref chat; exit 1").ended;
  expect((await host.last()).notes).toEqual(["An external operation was not done (chat)."]);
  expect((await host.wrap("true").ended).code).toBe(75);
});

test("a plain command's keyed effects are items, and its success confirms them", async () => {
  const [stopped, finished] = [await newHost(), await newHost()];
  await stopped.wrap("resumegate effect not_done --key a; resumegate effect not_done --key b; exit 1").ended;
  await finished.wrap("resumegate effect confirmed --key a").ended;
  expect(await onCall(server.api, stopped.job, PERIOD).decision()).toMatchObject({
    items: [{ source: "effects", refused: 2 }],
    runs: [{ notes: [], mayHaveWritten: ["run"] }],
  });
  expect(await onCall(server.api, finished.job, PERIOD).decision()).toMatchObject({
    state: "ok",
    items: [{ done: 1 }],
  });
});

test("with the server out of reach a command runs once, and one with --offline hold not at all", async () => {
  const [going, holding] = [await newHost(), await newHost()];
  const args = ["--period", PERIOD, "--", "sh", "-c", "echo ran"];
  const more = { RESUMEGATE_RETRY_SECONDS: "0" };
  await server.kill("SIGTERM");
  const runs = [];
  for (const [host, mode] of [
    [going, "run"],
    [going, "run"],
    [holding, "hold"],
  ] as const) {
    const { code, stdout } = await host.start(["run", "--job", host.job, "--offline", mode, ...args], { more }).ended;
    runs.push([code, stdout]);
  }
  await server.restart();
  expect(runs).toEqual([
    [0, "ran\n"],
    [75, ""],
    [2, ""],
  ]);
  expect((await going.start(["flush"]).ended).code).toBe(0);
  expect(await going.person.verdict()).toMatch(/^ok/);
});

test("a script whose runner was killed gets no further than its next mark", async () => {
  const host = await newHost();
  const run = host.wrap(`resumegate stage fetch; echo $$; ${WAIT}; resumegate stage save; echo wrote > out`, ...STAGES);
  await expect.poll(() => run.printed.stdout).toMatch(/\d\n/);
  run.child.kill("SIGKILL");
  await once(run.child, "exit");
  host.write("go");
  await expect.poll(() => groupIsAlive(Number(run.printed.stdout))).toBe(false);
  expect(host.read("out")).toBe("");
});

test("the one-line commands do nothing outside a run, and report from a stage of resumegate.yaml", async () => {
  const host = await newHost();
  const lines =
    "set -e; resumegate stage tidy; resumegate input --rows 2; resumegate effect confirmed; resumegate note hi";
  for (const args of [
    ["stage", "save"],
    ["artifact", "out"],
    ["effect", "confirmed"],
  ]) {
    expect(await host.start(args).ended).toMatchObject({ code: 0, stdout: "", stderr: "" });
  }
  host.write(
    "resumegate.yaml",
    JSON.stringify({ jobs: { [host.job]: { stages: [{ name: "send", kind: "external", run: lines }] } } }),
  );
  expect((await host.start(["run", host.job, "--period", PERIOD]).ended).code).toBe(0);
  expect(await host.last()).toMatchObject({ input: { rows: 2 }, notes: ['Reached "tidy".', "hi"] });
});

test.each(["wrapped", "in a file"])("an AI agent that says done but was denied a tool is a stop: %s", async (way) => {
  const host = await newHost();
  const denials = [{ tool_name: "Write", tool_input: { content: "hunter2" } }];
  const result = JSON.stringify({
    type: "result",
    subtype: "success",
    total_cost_usd: 0.4,
    permission_denials: denials,
  });
  host.write("bin/claude", `#!/bin/sh\necho '${result}'\n`);
  const line = "claude -p report --output-format json";
  host.write(
    "resumegate.yaml",
    JSON.stringify({ jobs: { [host.job]: { stages: [{ name: "write", kind: "save", run: line }] } } }),
  );
  const run = way === "wrapped" ? host.wrap(line) : host.start(["run", host.job, "--period", PERIOD]);
  expect(await run.ended).toMatchObject({ code: 2, stdout: `${result}\n` });
  const last = await host.last();
  expect(last).toMatchObject({ status: "failed", costUsd: 0.4, reason: expect.stringContaining("use of Write") });
  expect(JSON.stringify(last)).not.toContain("hunter2");
});

test("the one file from the server wraps a command, and resumes it with its own period's arguments", async () => {
  const file = path.join(mkdtempSync(path.join(scratch, "file-")), "resumegate.mjs");
  writeFileSync(file, await (await fetch(`${server.url}/api/v1/resumegate.mjs`)).text());
  const host = await newHost(file);
  expect(
    (await host.wrap("[ -e fixed ] && echo 2nd >> out && resumegate artifact out --check passed").ended).code,
  ).toBe(1);
  const next = ["run", "--job", host.job, "--period", "2026-10-03", "--", "sh", "-c", "echo 3rd >> out"];
  expect((await host.start(next).ended).code).toBe(0);

  host.write("fixed");
  await server.ok("POST", `/jobs/${encodeURIComponent(host.job)}/confirm`);
  const order = await host.person.resume({ "done:run": "no" });
  expect((await host.start(["resume", order], { cwd: scratch }).ended).code).toBe(0);
  expect(host.read("out")).toBe("3rd\n2nd\n");
  expect(await host.person.verdict()).toBe("ok/verified");

  host.write("resumegate.yaml", "jobs:\n  a:\n    stagez: []\n");
  expect((await host.start(["run", "a"]).ended).stderr).toContain("line 3");
});
