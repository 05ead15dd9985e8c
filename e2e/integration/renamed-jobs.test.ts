import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { PERIOD, setUpJob, stage } from "../support/runner-job";
import { useSharedServer } from "../support/shared-server";
import { wrappingHost } from "../support/wrapping-host";

const server = useSharedServer();
const ON_THE_DAY = ["--period", PERIOD];
const NOTE_KEY = 'echo "$RESUMEGATE_IDEMPOTENCY_KEY" >> keys';

async function rename(job: string): Promise<string> {
  return (await server.ok("POST", `/jobs/${job}/rename`, { body: { name: `new-${randomUUID()}` } })).name;
}

async function wrappedAndRenamed(line: string) {
  const host = await wrappingHost(server);
  await host.start([line], { flags: ON_THE_DAY });
  const name = await rename(host.job);
  const startAs = (job: string, period: string, env = {}) =>
    host.cli(["run", "--job", job, "--period", period, "--", "sh", "-c", line], env);
  return { host, name, startAs };
}

test("a period runs once under either name, also with the server out of reach", async () => {
  const { host, name, startAs } = await wrappedAndRenamed('echo "$RESUMEGATE_PERIOD" >> work');
  const offline = { RESUMEGATE_TOKEN: "revoked" };
  await startAs(host.job, "2026-10-03");
  await startAs(name, "2026-10-04");
  for (const period of [PERIOD, "2026-10-03", "2026-10-04"])
    for (const job of [host.job, name]) for (const env of [{}, offline]) await startAs(job, period, env);
  expect(host.lines("work")).toEqual([PERIOD, "2026-10-03", "2026-10-04"]);
  expect(Object.values(await host.verdicts())).toEqual(Array(3).fill("ok/reported"));
});

test.each([
  ["still uses the former name", false],
  ["has gone over to the new name", true],
])("a host that %s resumes an earlier stop with the same idempotency key", async (_, usesNewName) => {
  const { host, name, startAs } = await wrappedAndRenamed(`${NOTE_KEY}; [ -e fixed ]`);
  host.write("fixed", "");
  if (usesNewName) await startAs(name, "2026-10-03");
  const order = await host.person(PERIOD).resume({ "done:run": "no" });
  expect(await host.cli(["resume", order])).toMatchObject({ code: 0, stderr: expect.stringContaining("About to run") });
  const keys = host.lines("keys");
  expect([keys.length, keys.at(-1)]).toEqual([usesNewName ? 3 : 2, keys[0]]);
});

test("another host that knows only the new name has the same key", async () => {
  const { host, name } = await wrappedAndRenamed(`${NOTE_KEY}; false`);
  await host.person(PERIOD).resume({ "done:run": "no" });
  const other = await wrappingHost(server, name);
  await other.start([NOTE_KEY], { flags: ON_THE_DAY });
  expect(other.lines("keys")).toEqual(host.lines("keys"));
});

test("an agent whose file has only the new name reuses the work that was done under the former", async () => {
  const job = `old-${randomUUID()}`;
  const settings = {
    resume: { via: "agent" },
    stages: [
      stage("fetch", "input", 'echo fetched >> log; echo rows > "$RESUMEGATE_WORK_DIR/rows"'),
      stage("keep", "save", "echo kept >> log"),
      stage("load", "save", `${NOTE_KEY}; [ -e fixed ] && cat "$RESUMEGATE_WORK_DIR/rows" >> log`),
    ],
  };
  const { host, args, person } = await setUpJob(server, job, settings);
  await host.run(args);
  host.configure({ [await rename(job)]: settings });
  host.write("fixed");
  await host.startAgent();
  await expect.poll(person.findings).not.toEqual([]);
  await person.resume({ "done:load": "no" });
  await expect.poll(person.verdict).toMatch(/^ok/);
  expect(host.lines("log")).toEqual(["fetched", "kept", "rows"]);
  expect(new Set(host.lines("keys")).size).toBe(1);
});

test("two new jobs with the names of a deleted one share nothing on its host", async () => {
  const { host, name, startAs } = await wrappedAndRenamed('echo "$RESUMEGATE_JOB $RESUMEGATE_PERIOD" >> work');
  await startAs(name, "2026-10-03");
  await server.ok("POST", `/jobs/${name}/archive`, { body: { reason: "Retired." } });
  await server.ok("DELETE", `/jobs/${name}`);
  const forAnyJob = { RESUMEGATE_TOKEN: await server.jobToken() };
  for (const job of [name, host.job]) await startAs(job, "2026-10-09", forAnyJob);
  expect(host.lines("work").slice(2)).toEqual([`${name} 2026-10-09`, `${host.job} 2026-10-09`]);
});
