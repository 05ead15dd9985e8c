import path from "node:path";
import { expect, test } from "vitest";
import { says, waitsFor } from "../support/example-job-host";
import { RESUMEGATE_BIN } from "../support/example-process";
import { PERIOD, setUpJob, stage } from "../support/runner-job";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();

const SAVES = stage("save", "save", "echo 1 >> saved");

test("twenty simultaneous starts on two hosts do the work once, and the rest are recorded as refused", async () => {
  const one = await setUpJob(server, "crowd", { stages: [SAVES] });
  const other = await setUpJob(server, "crowd", { offline: "hold", stages: [SAVES] });
  const patient = { RESUMEGATE_RETRY_SECONDS: "100" };
  const starts = await Promise.all(
    Array.from({ length: 20 }, (_, at) => (at % 2 ? one : other).host.run(one.args, patient)),
  );

  expect(starts.map(({ code }) => code).sort()).toEqual([0, ...Array(19).fill(75)]);
  expect([...one.host.lines("saved"), ...other.host.lines("saved")]).toHaveLength(1);
  expect(starts.find(({ code }) => code)!.output).toContain(`${server.url}/decision?job=crowd&period=${PERIOD}`);
  const { state, runs } = await one.person.decision();
  expect([state, runs.filter((run: any) => run.status === "refused").length]).toEqual(["ok", 19]);
}, 300_000);

test("a stop that wrote nothing may be started again, and one that may have written may not", async () => {
  const stages = [stage("fetch", "input", "test -e input"), stage("save", "save", "echo 1 >> saved; exit 1")];
  const { host, args } = await setUpJob(server, "repeated", { stages });
  expect(await host.run(args)).toMatchObject({ code: 2 });
  host.write("input");
  expect(await host.run(args)).toMatchObject({ code: 2 });
  expect(await host.run(args)).toMatchObject({ code: 75, output: expect.stringContaining("may have written") });
  expect(host.lines("saved")).toHaveLength(1);

  // The host's journal still says that it may have written. The lease knows better.
  const marked = [
    { name: "fetch", kind: "input" },
    { name: "save", kind: "save", repeatSafe: "same_result" },
  ];
  await server.ok("PUT", "/jobs/repeated", { body: { stages: marked } });
  expect(await host.run(args)).toMatchObject({ code: 2 });
  expect(host.lines("saved")).toHaveLength(2);
});

test("a run that has lost its lease starts no writing stage", async () => {
  const { host, args } = await setUpJob(server, "lease-lost", {
    stages: [stage("fetch", "input", waitsFor("go")), SAVES],
  });
  const run = host.start(args);
  await run.printed(/Running fetch/);
  await server.ok("POST", "/records", {
    body: { job: "lease-lost", period: PERIOD, runId: "by-hand", status: "succeeded" },
  });
  host.write("go");
  expect(await run.exited).toBe(2);
  expect(run.output()).toContain("may no longer write");
  expect(host.lines("saved")).toEqual([]);
});

test("a host whose clock is two hours slow does not look silent", async () => {
  const { host, args, person, reports } = await setUpJob(server, "slow-clock", {
    stages: [stage("save", "save", waitsFor("go"))],
  });
  host.write("clock.cjs", "const { now } = Date; Date.now = () => now() - 7_200_000;");
  const began = Date.now();
  const run = host.start(args, { NODE_OPTIONS: `--require ${path.join(host.folder, "clock.cjs")}` });
  await run.printed(/Running save/);
  expect(await person.verdict()).toBe("running/running");
  host.write("go");
  expect(await run.exited).toBe(0);
  for (const time of (await reports()).flatMap(({ startedAt, lastSeenAt }) => [startedAt, lastSeenAt])) {
    expect(Date.parse(time)).toBeGreaterThanOrEqual(began);
  }
});

test("a stage has no token, yet reaches its own job's notepad and no other, and its notes are recorded", async () => {
  const notepad = `"${process.execPath}" "${RESUMEGATE_BIN}" notepad`;
  const run = `${notepad} noted set seen 41 && ! ${notepad} other list 2> denied && ${says({ note: "3 rows skipped", notepad: { last: 7 } })}`;
  const { host, args, person } = await setUpJob(server, "noted", { stages: [stage("save", "save", run)] });
  expect(await host.run(args, { RESUMEGATE_TOKEN: server.adminToken })).toMatchObject({ code: 0 });
  expect((await server.ok("GET", "/jobs/noted")).notepad).toEqual({ seen: "41", last: "7" });
  expect(host.lines("denied").join()).toContain('only the notepad of "noted"');
  expect((await person.decision()).runs[0].notes).toEqual(["3 rows skipped"]);
});
