import { expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { UNTIL_GO, wrappingHost } from "../support/wrapping-host";

const server = useSharedServer();
const DAY = "2026-10-02";
const ON_THE_DAY = ["--period", DAY];
const WORK = "echo ran >> work";

async function pair(flags: string[] = []) {
  const [extract, load] = [await wrappingHost(server), await wrappingHost(server)];
  const startLoad = (env = {}) => load.start([WORK], { flags: [...ON_THE_DAY, "--needs", extract.job, ...flags], env });
  async function beginExtract(end: string) {
    const ended = extract.start([`${UNTIL_GO}; ${end}`], { flags: ON_THE_DAY });
    await expect.poll(() => extract.verdicts().catch(() => ({}))).toEqual({ [DAY]: "running/running" });
    return () => (extract.write("go", ""), ended);
  }
  const untilWaiting = () => expect.poll(load.verdicts).toEqual({ [DAY]: "due/waiting" });
  return { extract, load, startLoad, beginExtract, untilWaiting };
}

test("a wrapped start waits in silence for the job that it needs, and then runs", async () => {
  const { load, startLoad, beginExtract, untilWaiting } = await pair();
  const finish = await beginExtract("true");
  const loading = startLoad();
  await untilWaiting();
  expect(load.lines("work")).toEqual([]);
  await finish();
  expect(await loading).toEqual({ code: 0, stdout: "", stderr: "" });
  expect([load.lines("work"), await load.verdicts()]).toEqual([["ran"], { [DAY]: "ok/reported" }]);
});

test("a waiting start is refused as soon as that job stops", async () => {
  const { extract, load, startLoad, beginExtract, untilWaiting } = await pair();
  const fail = await beginExtract("exit 1");
  const loading = startLoad();
  await untilWaiting();
  await fail();
  expect((await loading).stderr).toContain(`It needs ${extract.job} for ${DAY}, which has stopped.`);
  expect([load.lines("work"), await load.verdicts()]).toEqual([[], { [DAY]: "not_started/upstream_stopped" }]);
});

test("a start gives up after --wait", async () => {
  const { load, startLoad, beginExtract } = await pair(["--wait", "1"]);
  await beginExtract("true");
  expect((await startLoad()).code).not.toBe(0);
  expect([load.lines("work"), await load.verdicts()]).toEqual([[], { [DAY]: "not_started/upstream_late" }]);
});

test("with the server out of reach it holds, also where only the server knew that it needs a job", async () => {
  const { extract, load } = await pair();
  await extract.start(["true"], { flags: ["--period", "2026-10-01"] });
  await server.ok("PUT", `/jobs/${load.job}`, {
    body: { needs: [extract.job], stages: [{ name: "run", kind: "save" }] },
  });
  await load.start(["true"], { flags: ["--period", "2026-10-01"] });
  const env = { RESUMEGATE_TOKEN: "revoked" };
  expect((await load.start([WORK], { flags: ON_THE_DAY, env })).stderr).toContain("the job needs another");
  expect(load.lines("work")).toEqual([]);
});

test("a line that names an unknown job starts nothing and is a stop, from its very first start", async () => {
  const { load, startLoad } = await pair();
  for (let starts = 0; starts < 2; starts++)
    expect((await startLoad()).stderr).toMatch(/Refused.*--needs: There is no job named/);
  expect([load.lines("work"), (await load.verdicts())[DAY]]).toEqual([[], "not_started/start_refused"]);
});

test("resumegate.yaml is applied in the order of its needs", async () => {
  const host = await wrappingHost(server);
  const [first, second] = [`${host.job}-a`, `${host.job}-b`];
  const stages = [{ name: "run", kind: "save", run: "true" }];
  host.write(
    "resumegate.yaml",
    JSON.stringify({ jobs: { [second]: { stages, needs: [first], waitSeconds: 5 }, [first]: { stages } } }),
  );
  const { code, stdout } = await host.cli(["apply"], { RESUMEGATE_TOKEN: server.adminToken });
  expect([code, stdout]).toEqual([0, expect.stringContaining(`needs: ${first}`)]);
  expect(await server.ok("GET", `/jobs/${second}`)).toMatchObject({ needs: [first], waitSeconds: 5 });
});

test("a scheduled start waits for a plan's step, though the job's runs may overlap", async () => {
  const host = await wrappingHost(server);
  const line = `echo "began $RESUMEGATE_PERIOD" >> work; [ $RESUMEGATE_PERIOD != ${DAY} ] || ${UNTIL_GO}; echo ended >> work`;
  const start = (period: string) => host.start([line], { flags: ["--period", period] });
  await start("2026-10-01");
  const range = { job: host.job, from: DAY, to: DAY };
  const { revision, checklist } = await server.ok("GET", "/plans/preview", { query: range });
  const confirmed = checklist.map(({ item }: any) => item);
  await server.ok("POST", "/plans", { body: { ...range, revision, confirmed, reason: "Missed" } });
  const step = start(DAY);
  await expect.poll(() => host.lines("work")).toContain(`began ${DAY}`);
  const scheduled = start("2026-10-03");
  await expect.poll(host.verdicts).toMatchObject({ "2026-10-03": "due/waiting" });
  host.write("go", "");
  await Promise.all([step, scheduled]);
  expect(host.lines("work").slice(2)).toEqual([`began ${DAY}`, "ended", "began 2026-10-03", "ended"]);
});
