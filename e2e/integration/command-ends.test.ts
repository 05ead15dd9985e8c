import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { processIsAlive } from "@/lib/runner/system/process-group";
import { PERIOD, lineHost } from "../support/line-host";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();
const WAIT = "until [ -e go ] || [ ! -e resumegate ]; do sleep 0.05; done";
const STAGES = "--stage fetch:input --stage save:save";
const RUN_YAML = `resumegate run $JOB --period ${PERIOD}`;
const canMount = spawnSync("unshare", ["--mount", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

test("a run ends with its command, and a service that it started lives on and can print", async () => {
  const host = await lineHost(server);
  host.write("start.sh", `#!/bin/sh\n(${WAIT}; echo serving; echo yes > served) &\n`);
  const { printed } = host.start('$RUN -- ./start.sh; echo "exit $?"');
  await expect.poll(() => printed.stdout).toBe("exit 0\n");
  expect(await host.person.verdict()).toBe("ok/reported");
  expect((await host.last()).leftRunning).toBeGreaterThan(0);
  expect((await host.run("resumegate run --job $JOB --period next -- true")).code).toBe(0);

  host.write("go", "");
  await expect.poll(() => [printed.stdout, host.read("served")]).toEqual(["exit 0\nserving\n", "yes\n"]);
});

test("Ctrl-C ends what the command has in the background too", async () => {
  const host = await lineHost(server);
  const { child, printed, ended } = host.start("exec $RUN -- sh -c 'sleep 600 & echo $!; wait'");
  await expect.poll(() => printed.stdout).toMatch(/\d\n/);
  child.kill("SIGINT");
  await ended;
  expect(processIsAlive(Number(printed.stdout))).toBe(false);
});

test("a stage of resumegate.yaml waits for its background processes, and says so meanwhile", async () => {
  const host = await lineHost(server);
  host.yaml([{ name: "save", kind: "save", run: `(${WAIT}) &` }]);
  const ended = host.run(RUN_YAML);
  await expect.poll(async () => (await host.last())?.leftRunning).toBeGreaterThan(0);
  expect((await host.last()).status).toBe("running");
  host.write("go", "");
  expect((await ended).code).toBe(0);
  expect(await host.last()).toMatchObject({ status: "succeeded", leftRunning: 0 });
});

test.each([
  [24, "ok/reported"],
  [3, "ok/nothing_to_do"],
  [23, "unknown/partial_write"],
])("with --ok-exit 24 and --skip-exit 3, exit code %i is %s and stays the runner's own", async (code, verdict) => {
  const host = await lineHost(server);
  expect((await host.run(`$RUN --ok-exit 24 --skip-exit 3 -- sh -c 'exit ${code}'`)).code).toBe(code);
  expect(await host.person.verdict()).toBe(verdict);
  expect((await host.last()).exitCode).toBe(code);
});

test.each([
  ["resumegate effect confirmed; exit 24", "ok/verified", "after\n"],
  ["exit 3", "ok/nothing_to_do", ""],
  ["exit 24", "unknown/partial_write", ""],
  ["resumegate effect unknown; exit 3", "unknown/partial_write", ""],
])("with okExit and skipExit, an external stage that does `%s` is %s", async (run, verdict, printed) => {
  const host = await lineHost(server);
  host.yaml([
    { name: "send", kind: "external", run, okExit: [24], skipExit: [3] },
    { name: "tidy", kind: "compute", run: "echo after" },
  ]);
  expect((await host.run(RUN_YAML)).stdout).toBe(printed);
  expect(await host.person.verdict()).toBe(verdict);
});

test("a resume that finds nothing to do does not hide what an earlier run saved", async () => {
  const host = await lineHost(server);
  host.yaml([
    { name: "save", kind: "save", run: "true" },
    { name: "send", kind: "external", run: "[ -e mended ] && exit 3", skipExit: [3] },
  ]);
  await host.run(RUN_YAML);
  expect((await host.resume({ "done:send": "no" })).code).toBe(2);
  expect(await host.person.verdict()).toBe("saved_not_notified/not_delivered");
});

test("a guard that says no on the day of a resume leaves the period stopped", async () => {
  const host = await lineHost(server);
  await host.run("$RUN --guards -- sh -c '[ ! -e mended ] && ls /no/such/folder'");
  expect((await host.resume()).code).toBe(2);
  expect(await host.person.verdict()).toBe("stopped_at_input/write_refused");
});

test.each([
  ["-- sh -c 'test -f input.csv && ls'", "unknown/partial_write"],
  ["-- sh -c 'echo down | grep up'", "unknown/partial_write"],
  ["--guards -- sh -c 'test -f input.csv && ls'", "ok/nothing_to_do"],
  ["-- flock -o lock flock -n lock ls", "ok/nothing_to_do"],
])("wrapped by hand, `%s` is %s", async (rest, verdict) => {
  const host = await lineHost(server);
  expect([(await host.run(`$RUN ${rest}`)).code, await host.person.verdict()]).toEqual([1, verdict]);
});

test.each([
  ["$RUN -- flock -o lock flock -n lock true", ""],
  ["$RUN --skip-exit 9 -- sh -c 'exit 9'", ""],
  ["$RUN --guards -- sh -c '[ -e input ] && ls'", "RESUMEGATE_URL="],
])("after `%s` has done nothing, the period's next start runs, once", async (line, variables) => {
  const host = await lineHost(server);
  await host.run(line);
  const again = async () => (await host.run(`${variables} $RUN -- echo worked`)).stdout;
  expect([await again(), await again()]).toEqual(["worked\n", ""]);
  await host.run("resumegate flush");
  expect(await host.person.verdict()).toBe("ok/reported");
});

test("a pipeline's failed member is on record, while the runner exits as the line does", async () => {
  const line = `-- sh -c 'sh -c "exit 24" | cat'`;
  const [strict, lenient] = [await lineHost(server), await lineHost(server)];
  expect((await strict.run(`$RUN ${line}`)).code).toBe(0);
  expect(await strict.last()).toMatchObject({ status: "failed", exitCode: 24 });
  expect((await lenient.run(`$RUN --ok-exit 24 ${line}`)).code).toBe(0);
  expect(await lenient.person.verdict()).toBe("ok/reported");
});

test("a run says once its period's work folder holds anything", async () => {
  const [using, other] = [await lineHost(server), await lineHost(server)];
  await using.run(`$RUN -- sh -c 'touch "$RESUMEGATE_WORK_DIR/rows"'`);
  await other.run("$RUN -- true");
  expect([(await using.last()).usedWorkFolder, (await other.last()).usedWorkFolder]).toEqual([true, undefined]);
});

const STAGED = `#!/bin/sh\nset -e\nresumegate stage fetch; resumegate input --rows 1; resumegate stage save; sleep 0.3; echo saved\n`;

test("a staged command runs to its end where HOME and TMPDIR cannot be written", async () => {
  const host = await lineHost(server);
  host.write("staged.sh", STAGED);
  const ended = await host.run(`HOME=/dev/null/home TMPDIR=/dev/null/tmp $RUN ${STAGES} -- ./staged.sh`);
  expect(ended).toMatchObject({ code: 0, stdout: "saved\n" });
  expect(await host.last()).toMatchObject({ status: "succeeded", lastStage: "save", input: { rows: 1 } });
});

/** Runs a line where HOME, TMPDIR and the folders named are on a disk that is full. Only root can mount one. */
async function onFullDisk(line: string, folders = "") {
  const host = await lineHost(server);
  host.write("staged.sh", STAGED);
  host.write(
    "full.sh",
    `set -e; mkdir full; mount -t tmpfs -o size=64k none full; cat /dev/zero > full/zeros 2> /dev/null || true
     export HOME=$PWD/full TMPDIR=$PWD/full
     for folder in ${folders}; do mount --bind $folder $folder; mount -o remount,bind,ro $folder; done
     ${line}`,
  );
  return { ...host, ended: await host.run("unshare --mount sh full.sh", "fed\n") };
}

test.runIf(canMount).each(["", "/tmp /var/tmp /dev/shm"])(
  "a command runs to its end with HOME and TMPDIR on a full disk, and no room in `%s`",
  async (folders) => {
    const host = await onFullDisk("$RUN -- sh -ec 'sleep 0.3; resumegate note hi; cat /dev/stdin | cat'", folders);
    expect(host.ended).toMatchObject({ code: 0, stdout: "fed\n" });
    expect(await host.person.verdict()).toBe("ok/reported");
  },
);

test.runIf(canMount)("a staged command that cannot be followed runs to its end, and is a stop", async () => {
  const host = await onFullDisk(`$RUN ${STAGES} -- ./staged.sh`, "/tmp /var/tmp /dev/shm");
  expect(host.ended).toMatchObject({ code: 2, stdout: "saved\n" });
  expect(await host.last()).toMatchObject({
    reason: expect.stringContaining("could not be monitored"),
    effects: [{ stage: "save", state: "unknown" }],
  });
  expect(await host.person.verdict()).toMatch(/^unknown/);
});
