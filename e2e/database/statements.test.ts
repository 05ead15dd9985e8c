import { expect, test } from "vitest";
import { besideServer, sweepUpTo } from "../support/retention";
import { ago, newJob, periodOf, useServer } from "../support/stops";

const server = useServer();

const failedWith = (why: string) => ({
  code: "hostSays.run.runnerFailed",
  values: { why },
  text: `The runner itself failed: ${why}`,
});

async function stoppedWith(why: string) {
  const { key } = await newJob(server, { stages: [{ name: "run", kind: "save" }] });
  const period = periodOf(server, key.job, "May");
  const said = failedWith(why);
  const plain = { runId: "a", status: "failed", lastSeenAt: ago(60), reason: said.text, notes: [said.text] };
  await period.record({ ...plain, reasonStatement: said, noteStatements: [said] });
  const read = (path: string) => server.ok("GET", path, { query: period.key });
  const listed = () => server.ok("GET", "/periods", { query: { job: key.job } });
  const everything = async () => JSON.stringify([await read("/decision"), await read("/records"), await listed()]);
  return { period, plain, read, listed, everything };
}

test("a statement reaches the run and the list, with its secrets masked", async () => {
  const { period, listed, everything } = await stoppedWith("password=hunter2secret");
  const masked = failedWith("password=[masked]");
  expect((await period.decision()).runs).toMatchObject([{ reasonStatement: masked, noteStatements: [masked] }]);
  expect((await listed()).items).toMatchObject([{ stopStatement: masked }]);
  expect(await everything()).not.toContain("hunter2secret");
});

test("a record is the same without its statements, and a later reason does not inherit one", async () => {
  const { period, plain } = await stoppedWith("no disk");
  expect(await server.ok("POST", "/records", { body: { ...period.key, ...plain } })).toMatchObject({ duplicates: 1 });
  await period.record({ ...plain, lastSeenAt: ago(30), reason: "The job's own words", notes: ["Its own note"] });
  const [run] = (await period.decision()).runs;
  expect([run.reason, run.reasonStatement, run.noteStatements]).toEqual(["The job's own words", undefined, []]);
});

test("a wrong statement does not cost its record", async () => {
  const { period, plain } = await stoppedWith("no disk");
  const reasonStatement = { code: "states.state.ok", text: "Broken" };
  await period.record({ ...plain, lastSeenAt: ago(30), reason: "Broken", reasonStatement, noteStatements: 7 });
  const [run] = (await period.decision()).runs;
  expect([run.reason, run.reasonStatement]).toEqual(["Broken", undefined]);
});

test("blanking a record removes its statements", async () => {
  const { read, everything } = await stoppedWith("customer 4711");
  await server.ok("POST", `/records/${(await read("/records")).items[0].id}/blank`, { body: {} });
  expect(await everything()).not.toContain("customer 4711");
});

test("retention removes them", async () => {
  const { period, everything } = await stoppedWith("customer 4712");
  const { version } = await period.decision();
  await server.ok("POST", "/closures", { body: { ...period.key, version, as: "skipped", reason: "Not needed." } });
  expect(await everything()).toContain("customer 4712");
  await besideServer(server, () => sweepUpTo(Date.now() + 60_000));
  expect(await everything()).not.toContain("customer 4712");
});
