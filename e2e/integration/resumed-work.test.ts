import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { endProcess } from "../support/clean-up";
import { proxyTo } from "../support/meddling-proxy";
import { useSharedServer } from "../support/shared-server";
import { newStop } from "../support/stops";
import { DAY, HOUR, UNTIL_GO, wrappingHost } from "../support/wrapping-host";

type Host = Awaited<ReturnType<typeof wrappingHost>>;

const server = useSharedServer();
const ONE_STAGE = [{ name: "run", kind: "save" }];
const NOT_DONE = { "done:run": "no" } as const;
const DUMP = 'test -e fixed && echo "${PGDATABASE:-default} ${PGPASSWORD:-none}" >> done';
const named = (period: string, ...flags: string[]) => ({ flags: ["--period", period, ...flags] });
const dateOf = (time: number) => new Date(time).toISOString().slice(0, 10);
const nine = (days: number) => Math.floor(Date.now() / DAY + days) * DAY + 9 * HOUR;
const filesOf = (host: Host) =>
  execFileSync("find", [path.join(host.home, ".local"), "-type", "f"], { encoding: "utf8" })
    .split("\n")
    .filter(Boolean);
const filesWith = (host: Host, text: string) =>
  filesOf(host).filter((file) => readFileSync(file, "utf8").includes(text));

function startAgent(host: Host) {
  const agent = spawn(host.resumegate, ["agent"], {
    cwd: "/",
    env: { HOME: host.home, ...host.address } as any,
    stdio: "ignore",
  });
  onTestFinished(() => endProcess(agent));
}

async function resume(host: Host, period: string, ...flags: string[]) {
  const orderId = await host.person(period).resume(NOT_DONE);
  const ended = await host.cli(["resume", orderId, ...flags], { PGDATABASE: "the-resumer's" });
  return { ...ended, order: await server.ok("GET", `/orders/${orderId}`) };
}

/** A daily job whose last three days were missed. */
async function missedDays(host: Host, more = {}) {
  const schedule = { cron: "0 9 * * *", timeZone: "UTC" };
  const since = new Date(nine(-4) + HOUR).toISOString();
  await server.ok("PUT", `/jobs/${host.job}`, {
    body: { stages: ONE_STAGE, schedule, period: { unit: "day" }, since, ...more },
  });
}

test("a resume has its own period's variables, which stay on the host, for that user, until the period is settled", async () => {
  const host = await wrappingHost(server);
  const sent: string[] = [];
  const proxy = await proxyTo(server.url, (_, forward, body) => (sent.push(body), forward()));
  const env = { ...proxy, PGDATABASE: "shop-one", PGPASSWORD: "hunter2" };
  await host.start([DUMP], { ...named("a"), env });
  await host.start([DUMP], { ...named("b"), env: { ...env, PGDATABASE: "shop-two" } });
  expect(filesWith(host, "hunter2").map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
  expect(filesWith(host, host.address.RESUMEGATE_TOKEN)).toEqual([]);
  expect((await host.person("a").decision()).changedVariables).toEqual(["PGDATABASE"]);

  host.write("fixed", "");
  const { code, stderr } = await resume(host, "a");
  expect([code, host.lines("done")]).toEqual([0, ["shop-one hunter2"]]);
  expect(stderr).toMatch(/About to run in .*test -e fixed[^]*differ in the job's latest start.*PGDATABASE/);
  await host.start([":"], { ...named("c"), env: proxy });
  expect([filesWith(host, "shop-one").length, filesWith(host, "shop-two").length]).toEqual([0, 1]);
  expect(sent.join()).not.toMatch(/hunter2|shop-one|test -e/);
});

test("a repaired variable is applied by --env, by --latest-env, or by the order", async () => {
  const host = await wrappingHost(server);
  for (const period of ["a", "b", "c"]) await host.start([DUMP], { ...named(period), env: { PGPASSWORD: "old" } });
  host.write("fixed", "");
  await host.start([":"], { ...named("d"), env: { PGPASSWORD: "new" } });

  expect(await host.cli(["resume", "any", "--env", "PGPASSWORD"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("NAME=VALUE"),
  });
  await resume(host, "a", "--env", "PGPASSWORD=a=b");
  await resume(host, "b", "--latest-env");
  await host.person("c").answer(NOT_DONE);
  const { json } = await host.person("c").post("/resumes", { fromStage: "run", reason: "Repaired.", latestEnv: true });
  await host.cli(["resume", json.orderId]);
  expect(host.lines("done")).toEqual(["default a=b", "default new", "default new"]);
});

test("a job of resumegate.yaml, and its check, get the period's variables too", async () => {
  const host = await wrappingHost(server);
  const stages = [{ name: "run", kind: "save", run: DUMP, check: 'echo "$PGDATABASE" >> checked; exit 3' }];
  host.write("resumegate.yaml", JSON.stringify({ jobs: { [host.job]: { stages } } }));
  await host.cli(["run", host.job, "--period=a"], { PGDATABASE: "shop" });
  host.write("fixed", "");
  await resume(host, "a");
  expect([host.lines("done"), host.lines("checked")]).toEqual([["shop none"], ["shop"]]);
});

test("a refused start is resumed with its own arguments, not the latest", async () => {
  const host = await wrappingHost(server);
  await server.ok("PUT", `/jobs/${host.job}`, { body: { stages: ONE_STAGE, overlap: "hold" } });
  const load = host.write("load", `#!/bin/sh\necho "$1" >> done\n${UNTIL_GO}\n`);
  const first = host.start([load, "one.csv"]);
  await expect.poll(() => host.lines("done")).toEqual(["one.csv"]);
  expect(await host.start([load, "two.csv"])).toMatchObject({ code: 75 });
  host.write("go", "");
  await first;
  await host.start([load, "three.csv"]);

  const [refused] = Object.entries(await host.verdicts()).find(([, verdict]) => !verdict.startsWith("ok"))!;
  expect(await resume(host, refused)).toMatchObject({ code: 0 });
  expect(host.lines("done")).toEqual(["one.csv", "three.csv", "two.csv"]);
});

test.each([
  ["its one start had the date in an argument", [-1], "arguments_vary"],
  ["its starts had different arguments", [-3, -1], "arguments_vary"],
  ["its one start had the date in a variable", [-1], "variables_vary"],
  ["its starts had different variables", [-3, -1], "variables_vary"],
])("a missed day is declined where %s, and the usual command does its work", async (_, days, code) => {
  const host = await wrappingHost(server);
  await missedDays(host);
  const report = host.write("report", '#!/bin/sh\necho "$1$DAY" >> done\n');
  const startFor = (date: string, more: object) =>
    code === "arguments_vary"
      ? host.start([report, date], more)
      : host.start([report, ""], { ...more, env: { DAY: date } });
  for (const day of days) await startFor(dateOf(nine(day)), { at: nine(day) + 1000, ...named(dateOf(nine(day))) });

  const missed = dateOf(nine(-2));
  expect(await resume(host, missed)).toMatchObject({ code: 1, order: { endCause: "declined", decline: { code } } });
  expect(await host.person(missed).verdict()).toBe("not_started/no_start");
  await host.person(missed).resume(NOT_DONE);
  expect(await startFor(missed, named(missed))).toMatchObject({ code: 0 });
  expect(host.lines("done")).toEqual([...days.map((day) => dateOf(nine(day))), missed]);
  expect(await host.person(missed).verdict()).toBe("ok/reported");
});

test("missed days borrow a steady command, and with overlap: hold run one after the other, oldest first", async () => {
  const host = await wrappingHost(server);
  await missedDays(host, { overlap: "hold", resume: { via: "agent" } });
  const work = 'echo "begins $RESUMEGATE_PERIOD $PGDATABASE" >> done; sleep 1; echo ends >> done';
  const [oldest, older, latest] = [-3, -2, -1].map((day) => dateOf(nine(day))) as [string, string, string];
  await host.start([work], { ...named(latest), env: { PGDATABASE: "shop" } });
  for (const period of [older, oldest]) await host.person(period).resume(NOT_DONE);
  startAgent(host);
  await expect.poll(() => host.lines("done")).toHaveLength(6);
  expect(host.lines("done").slice(2)).toEqual([`begins ${oldest} shop`, "ends", `begins ${older} shop`, "ends"]);
});

test("with overlap: hold a pasted resume waits for the running period, and keeps its order", async () => {
  const host = await wrappingHost(server);
  await server.ok("PUT", `/jobs/${host.job}`, { body: { stages: ONE_STAGE, overlap: "hold" } });
  await host.start([DUMP], named("a"));
  const running = host.start([`touch fixed; ${UNTIL_GO}; exit 1`], named("b"));
  await expect.poll(() => host.person("b").verdict()).toBe("running/running");
  const { order, ...held } = await resume(host, "a");
  expect([held.code, held.stderr, order.status]).toEqual([1, expect.stringContaining("still running for b"), "issued"]);
  host.write("go", "");
  await running;
  expect(await host.cli(["resume", order.id])).toMatchObject({ code: 0 });
});

test("a claim whose answer is lost is the claimant's still, and nobody else's", async () => {
  const host = await wrappingHost(server);
  await host.start([DUMP], named("a"));
  host.write("fixed", "");
  const orderId = await host.person("a").resume(NOT_DONE);
  let rival: number | undefined;
  const lossy = await proxyTo(server.url, async (route, forward) => {
    const answer = await forward();
    if (!route.endsWith("/claim") || rival) return answer;
    const body = { agent: "rival", claim: "another secret altogether" };
    rival = (await server.api("POST", `/orders/${orderId}/claim`, { body })).status;
    return "drop";
  });
  expect(await host.cli(["resume", orderId], lossy)).toMatchObject({ code: 0 });
  expect([rival, host.lines("done").length, await host.person("a").verdict()]).toEqual([409, 1, "ok/reported"]);
});

const STAGED = ["--stage=save:save", "--stage=notify:external"];
const stagedScript = (save: string) =>
  `if ./resumegate stage save; then ${save}; echo saved >> done; fi
   if ./resumegate stage notify; then test -e fixed || exit 1; echo sent >> done; ./resumegate effect confirmed; fi`;

test.each([
  ["carries the order out", "--skips", ":", 0, ["saved", "sent"], "finished"],
  ["is refused if it cannot leave a stage out", "--timeout=99", ":", 75, ["saved"], "issued"],
  ["declines if it lacks the work folder", "--skips", 'touch "$RESUMEGATE_WORK_DIR/rows"', 1, ["saved"], "cancelled"],
])("a container with no memory of the job, started as usual, %s", async (_, flag, save, code, done, status) => {
  const host = await wrappingHost(server);
  const startAnew = (name: string) =>
    host.start([stagedScript(save)], {
      ...named("a", ...STAGED, flag),
      env: { RESUMEGATE_STATE_DIR: path.join(host.home, name) },
    });
  await startAnew("first");
  host.write("fixed", "");
  const orderId = await host.person("a").resume({ "done:notify": "no" });
  expect(await startAnew("second")).toMatchObject({ code });
  expect([host.lines("done"), (await server.ok("GET", `/orders/${orderId}`)).status]).toEqual([done, status]);
});

test("the usual command with other arguments than the period's own does not carry its order out", async () => {
  const host = await wrappingHost(server);
  await host.start(["sh", "-c", DUMP, "two.csv"], named("a"));
  host.write("fixed", "");
  const orderId = await host.person("a").resume(NOT_DONE);
  expect(await host.start(["sh", "-c", DUMP, "three.csv"], named("a"))).toMatchObject({ code: 1 });
  expect([(await server.ok("GET", `/orders/${orderId}`)).decline, host.lines("done")]).toEqual([
    { code: "other_arguments" },
    [],
  ]);
});

test("a resume is declined where the work folder of a reused stage, or the command's own folder, is gone", async () => {
  const host = await wrappingHost(server);
  await host.start([stagedScript('echo "$RESUMEGATE_WORK_DIR" > work')], named("a", ...STAGED, "--skips"));
  rmSync(host.lines("work")[0]!, { recursive: true });
  const orderId = await host.person("a").resume({ "done:notify": "no" });
  expect(await host.cli(["resume", orderId])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("work folder"),
  });

  const other = await wrappingHost(server);
  mkdirSync(path.join(other.home, "release"));
  await other.run(
    ["sh", "-c", `cd release && ../resumegate run --job ${other.job} --period a -- false`],
    other.address,
  );
  rmSync(path.join(other.home, "release"), { recursive: true });
  expect(await resume(other, "a")).toMatchObject({ code: 1, order: { decline: { code: "folder_gone" } } });
});

test("a lease carries an order out if it names it, or if starting from the top repeats nothing", async () => {
  const stop = await newStop(server);
  await stop.answer();
  const { orderId } = (await stop.post("/resumes", { fromStage: "notify" })).json;
  const lease = (body: object) => server.ok("POST", "/leases", { body: { job: stop.key.job, ...body } });
  expect(await lease({ period: stop.key.period, runId: "top" })).toMatchObject({ refusal: { cause: "resuming" } });
  const granted = { granted: true, period: stop.key.period, order: { id: orderId, fromStage: "notify" } };
  expect([await lease({ orderId, runId: "b" }), await lease({ orderId, runId: "b" })]).toMatchObject([
    granted,
    granted,
  ]);
  expect(await lease({ orderId, runId: "c" })).toMatchObject({ granted: false });
  await stop.record({ runId: "b", status: "succeeded", lastStage: "notify", external: "confirmed" });
  expect(await stop.verdict()).toBe("ok/verified");

  const whole = await newStop(server, { resume: { via: "by_hand" } });
  await whole.answer({ not_running: "yes", "done:save": "no", "done:notify": "no", resend_allowed: "yes" });
  await whole.post("/resumes", { fromStage: "fetch" });
  expect(await lease({ ...whole.key, runId: "b" })).toMatchObject({ granted: true });
  expect(await whole.verdict()).toBe("resuming/started");
});
