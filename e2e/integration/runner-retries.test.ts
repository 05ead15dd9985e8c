import { expect, test } from "vitest";
import { says, waitsFor } from "../support/example-job-host";
import { setUpJob, stage } from "../support/runner-job";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();

const RETRY = { count: 2, seconds: 600, costUsd: 1 };
const DENIED = {
  type: "result",
  subtype: "success",
  is_error: false,
  total_cost_usd: 0.1,
  permission_denials: [{ tool_name: "Bash" }],
};

test("a stage that fails once is retried, and only the failed try's cost stays", async () => {
  const run = `${says({ costUsd: 0.25 })}; test -e tried && exit; touch tried; ${says({ input: { rows: 0 } })}; sleep 0.6`;
  const stages = [stage("fetch", "input", run), stage("save", "save", ":")];
  const { host, args, person } = await setUpJob(server, "flaky", { retry: RETRY, stages });
  expect(await host.run(args)).toMatchObject({ code: 0 });
  expect(await person.decision()).toMatchObject({
    state: "ok",
    runs: [{ costUsd: 0.5, notes: [expect.stringContaining("Try 1 failed")] }],
  });
});

test.each([
  ["the count", "compute", "exit 1", 3, "all its retries", {}],
  ["the cost", "compute", `${says({ costUsd: 0.6 })}; exit 1`, 2, "reached its cost limit", {}],
  ["exit code 77", "input", "exit 77", 1, "permission error", {}],
  ["EACCES", "input", "echo 'open: EACCES' >&2; exit 1", 1, "permission error", {}],
  ["a denied tool", "compute", `echo '${JSON.stringify(DENIED)}'`, 1, "permission error", { output: "claude" }],
  ["being a save", "save", "exit 1", 1, "exited with code 1", {}],
])("retries end at %s", async (job, kind, run, tries, cause, more) => {
  const stages = [stage("work", kind, `echo 1 >> tries; ${run}`, more)];
  const { host, args } = await setUpJob(server, job, { retry: RETRY, stages });
  expect(await host.run(args)).toMatchObject({ code: 2, output: expect.stringContaining(cause) });
  expect(host.lines("tries")).toHaveLength(tries);
});

test("a retry does not outlast the time cap", async () => {
  const stages = [stage("work", "compute", `test -e tried || { touch tried; exit 1; }; ${waitsFor("never")}`)];
  const { host, args } = await setUpJob(server, "time", { retry: { ...RETRY, seconds: 2 }, stages });
  expect(await host.run(args)).toMatchObject({ code: 2, output: expect.stringContaining("reached its time limit") });
});
