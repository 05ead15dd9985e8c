import { expect, test } from "vitest";
import { PERIOD, lineHost } from "../support/line-host";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();
const FAIL = "sh -c 'echo working; echo no such table >&2; exit 1'";

test.each(["", "> /dev/null 2>&1", ">> log 2>&1", "> out 2> errors", "2>&1 | cat"])(
  "the end of a failed run's output stays on the host, with the redirection `%s`",
  async (redirection) => {
    const host = await lineHost(server);
    host.write("log", "an earlier run\n");
    await host.run(`$RUN -- ${FAIL} ${redirection}`);
    const printed = await host.run("RESUMEGATE_URL= RESUMEGATE_TOKEN= resumegate log $JOB");
    expect(printed).toMatchObject({ code: 0, stdout: "working\nno such table\n" });
    expect(JSON.stringify(await host.records())).not.toContain("no such table");
    expect((await host.run("find .local -path '*/output/*' -printf '%m\n'")).stdout).toBe("600\n");
  },
);

test("the error is last and can be read, after much binary output", async () => {
  const host = await lineHost(server);
  await host.run("$RUN -- sh -c 'echo disk full >&2; seq 300000 | gzip; exit 1' > out.gz");
  const { stdout } = await host.run("resumegate log $JOB");
  expect(stdout).toMatch(/\[binary data\][^]*\ndisk full\n$/);
  expect(stdout).not.toContain("\0");
});

test("log prints the latest failed run, or that of a period, also for a job of resumegate.yaml", async () => {
  const host = await lineHost(server);
  host.yaml([{ name: "fetch", kind: "input", run: 'echo "$RESUMEGATE_PERIOD" >&2; [ "$RESUMEGATE_PERIOD" = good ]' }]);
  await host.run(`for period in ${PERIOD} later good; do resumegate run $JOB --period $period; done`);
  expect((await host.run("resumegate log $JOB")).stdout).toBe("later\n");
  expect((await host.run(`resumegate log $JOB --period ${PERIOD}`)).stdout).toBe(`${PERIOD}\n`);
  expect(await host.run("resumegate log $JOB --period good")).toMatchObject({ code: 1, stdout: "" });
});

test("a command whose runner is killed goes on printing and reading", async () => {
  const host = await lineHost(server);
  const { child, printed, ended } = host.start(`exec $RUN -- sh -c 'echo up; read word; echo "$word"; echo end >&2'`);
  await expect.poll(() => printed.stdout).toBe("up\n");
  // Node would close the command's input along with its child.
  const { stdin } = child;
  Object.assign(child, { stdin: null });
  child.kill("SIGKILL");
  await expect.poll(() => child.signalCode).toBe("SIGKILL");
  stdin.end("still here\n");
  expect(await ended).toMatchObject({ stdout: "up\nstill here\n", stderr: "end\n" });
});

test("a reader that leaves still ends the command", async () => {
  const host = await lineHost(server);
  expect((await host.run("$RUN -- yes | head -1")).stdout).toBe("y\n");
  expect((await host.last()).reason).toContain("SIGPIPE");
});
