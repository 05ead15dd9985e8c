import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { command, newPlace } from "../support/backups";
import { testClock } from "../support/clock";
import { proxyTo } from "../support/meddling-proxy";
import { type Receiver, startReceiver } from "../support/receiver";
import { startServer } from "../support/server";
import { useServer } from "../support/stops";
import { DAY, HOUR, UNTIL_GO, wrappingHost } from "../support/wrapping-host";

const server = useServer();
let receiver: Receiver;
beforeAll(async () => {
  receiver = await startReceiver();
  await server.ok("POST", "/channels", { body: receiver.channel("on-call") });
});
afterAll(() => receiver.stop());

const WORK = 'echo "$RESUMEGATE_PERIOD" >> done';
const ONE_STAGE = [{ name: "run", kind: "save" }];
const utc = (cron: string, ...more: string[]) => ["--cron", cron, "--time-zone", "UTC", ...more];
const named = (period: string) => ({ flags: ["--period", period] });
const dateOf = (time: number) => new Date(time).toISOString().slice(0, 10);
const cutOff = async () => ({ ...(await proxyTo(server.url, async () => "drop")), RESUMEGATE_RETRY_SECONDS: "0" });
const alertsOf = (job: string) =>
  receiver
    .messages()
    .filter(({ about, event }) => about?.job === job && event === "opened")
    .map(({ title, lines }) => [title, ...lines].join("\n"));
/** Nine in the morning, some days from today. */
const nine = (days: number) => Math.floor(Date.now() / DAY + days) * DAY + 9 * HOUR;

function canMount(): boolean {
  try {
    execFileSync("unshare", ["-m", "mount", "-t", "tmpfs", "none", "/mnt"], { stdio: "ignore" });
    return true;
  } catch {
    return false;
  }
}

test.runIf(canMount())("with HOME and TMPDIR on a full disk the job runs to its end, server or no server", async () => {
  const host = await wrappingHost(server);
  mkdirSync(path.join(host.home, "full"));
  const onFullDisk = (period: string, env = {}) =>
    host.run(
      [
        ...["unshare", "-m", "sh", "-c"],
        `mount -t tmpfs -o size=64k none full && { cat /dev/zero > full/filler 2> /dev/null; } ;
         HOME=$PWD/full TMPDIR=$PWD/full ./resumegate run --job ${host.job} --period ${period} -- sh -c 'sleep 0.3; ${WORK}'`,
      ],
      { ...host.address, ...env },
    );
  expect(await onFullDisk("a")).toMatchObject({ code: 0 });
  expect(await onFullDisk("b", await cutOff())).toMatchObject({ code: 0 });
  expect(await onFullDisk("a")).toMatchObject({ code: 75 });
  expect([host.lines("done"), await host.verdicts()]).toEqual([["a", "b"], { a: "ok/reported" }]);
});

test.each<[string, () => Response]>([
  ["an empty 200", () => new Response("")],
  ["other JSON", () => Response.json({ status: "ok", granted: "yes", items: [] })],
  ["a JSON list", () => Response.json([])],
  ["an HTML 401", () => new Response("<h1>Sign in</h1>", { status: 401 })],
  ["a redirect", () => new Response("", { status: 302 })],
  ["another service's 400", () => Response.json({ detail: "Invalid host header" }, { status: 400 })],
  ["another service's 404", () => Response.json({ detail: "Not Found" }, { status: 404 })],
])("where a proxy answers with %s, the job runs and its records wait", async (_, reply) => {
  const host = await wrappingHost(server);
  const env = await proxyTo(server.url, async () => reply());
  expect(await host.start([WORK], { ...named("a"), env })).toMatchObject({ code: 0 });
  expect(await host.start([WORK], { ...named("a"), env })).toMatchObject({ code: 75 });
  expect(await host.cli(["flush"], env)).toMatchObject({ code: 1 });
  expect(await host.cli(["flush"])).toMatchObject({ code: 0 });
  expect([host.lines("done"), await host.verdicts()]).toEqual([["a"], { a: "ok/reported" }]);
});

test("a revoked, foreign or missing token is an outage, also from half-way through a start", async () => {
  const host = await wrappingHost(server);
  const { id, token } = await server.ok("POST", "/tokens", { body: { name: "Revoked", kind: "job" } });
  await server.ok("DELETE", `/tokens/${id}`);
  const afterTheLease = await proxyTo(server.url, (route, forward) =>
    forward(/renew|records/.test(route) ? token : undefined),
  );
  const troubles = [
    { RESUMEGATE_TOKEN: token },
    { RESUMEGATE_TOKEN: await server.jobToken(["another job"]) },
    { RESUMEGATE_TOKEN: "" },
    { RESUMEGATE_URL: "" },
    afterTheLease,
  ];
  for (const [index, env] of troubles.entries()) {
    const { code, stderr } = await host.start([WORK], { ...named(`p${index}`), env });
    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining("are saved on this host") });
  }
  expect(host.lines("done")).toHaveLength(troubles.length);
  await host.cli(["flush"]);
  expect(Object.values(await host.verdicts())).toEqual(troubles.map(() => "ok/reported"));
});

test("a server that hangs is asked once before the command starts", async () => {
  const host = await wrappingHost(server);
  const askedFirst: string[] = [];
  const env = await proxyTo(server.url, (route) => {
    if (host.lines("done").length === 0) askedFirst.push(route);
    return new Promise(() => undefined);
  });
  expect(await host.start([WORK], { env })).toMatchObject({ code: 0 });
  expect(askedFirst).toHaveLength(1);
});

test("a backlog of 720 runs is sent while the job runs, not before it", async () => {
  const host = await wrappingHost(server);
  await host.start([":"], { ...named("seed"), env: await cutOff() });
  const jobs = path.join(host.home, ".local/state/resumegate/jobs");
  const folder = path.join(jobs, readdirSync(jobs)[0]!);
  const journals = path.join(
    folder,
    readdirSync(folder).find((name) => name.startsWith("seed-"))!,
    "journal",
  );
  const [name] = readdirSync(journals) as [string];
  const runId = path.basename(name, ".jsonl");
  for (let number = 1; number < 720; number++) {
    for (const place of [journals, path.join(folder, "outbox")]) {
      const text = readFileSync(path.join(place, name), "utf8").replaceAll(runId, `${runId}-${number}`);
      const renamed = place === journals ? text.replaceAll('"seed"', `"seed ${number}"`) : text;
      writeFileSync(path.join(place, `${runId}-${number}.jsonl`), renamed);
    }
  }

  let askedFirst = 0;
  const counting = await proxyTo(server.url, (_, forward) => {
    if (host.lines("done").length === 0) askedFirst += 1;
    return forward();
  });
  expect(await host.start([WORK], { ...named("now"), env: counting })).toMatchObject({ code: 0 });
  expect(askedFirst).toBeLessThan(20);
  await host.cli(["flush"]);
  expect(Object.values(await host.verdicts()).filter((verdict) => verdict === "ok/reported")).toHaveLength(721);
});

test("the host's clock names the period when the server's is slow, or a day fast for one start", async () => {
  const clock = testClock(nine(1));
  const wrong = await startServer({ clock });
  onTestFinished(wrong.stop);
  const host = await wrappingHost(wrong);
  const flags = utc("0 9 * * *", "--period", "day");
  const aheadSeconds = async () => (await wrong.ok("GET", `/jobs/${host.job}`)).hosts?.[0].clockAheadSeconds;

  const errors = [0, -6 * 60_000, DAY, 0];
  const seen: unknown[] = [];
  for (const [index, error] of errors.entries()) {
    await clock.set(nine(index + 1) + error);
    expect(await host.start([WORK], { flags, at: nine(index + 1) + 1000 })).toMatchObject({ code: 0 });
    seen.push(await aheadSeconds());
  }
  expect(host.lines("done")).toEqual([1, 2, 3, 4].map((days) => dateOf(nine(days))));
  expect(seen).toEqual([null, expect.closeTo(360, -2), expect.closeTo(-86_400, -2), null]);
});

test.each(["online", "offline"])(
  "a late start never takes the next slot, and a few seconds early do: %s",
  async (how) => {
    const host = await wrappingHost(server);
    const env = how === "offline" ? await cutOff() : {};
    for (const at of [nine(1) + 59 * 60_000, nine(1) + HOUR + 1000, nine(1) + 2 * HOUR - 3000])
      expect(await host.start([WORK], { flags: utc("0 * * * *"), at, env })).toMatchObject({ code: 0 });
    expect(host.lines("done")).toEqual(["09", "10", "11"].map((hour) => `${dateOf(nine(1))}T${hour}:00+00:00`));
  },
);

test.each(["online", "offline"])(
  "a start on a day that the schedule does not expect is a stop, with an alert that says why: %s",
  async (how) => {
    const host = await wrappingHost(server);
    const [expected, stray] = [nine(-6), nine(0) - 9 * HOUR + 60_000];
    const flags = utc(`0 9 * * ${new Date(expected).getUTCDay()}`, "--period", "day");
    // Without the server, the first run is dated by the host's clock, as if six days had really passed.
    await host.start([WORK], { flags, at: expected + 1000, env: await cutOff() });
    const env = how === "offline" ? await cutOff() : {};
    expect(await host.start([WORK], { flags, at: stray, env })).toMatchObject({ code: 75 });
    await host.cli(["flush"]);

    expect(await host.verdicts()).toEqual({
      [dateOf(expected)]: "ok/reported",
      [dateOf(stray)]: "not_started/start_refused",
    });
    await expect.poll(() => alertsOf(host.job)).toEqual([expect.stringMatching(/scheduled time is.*done/)]);
    const orderId = await host.person(dateOf(stray)).resume({ "done:run": "no" });
    expect(await host.cli(["resume", orderId])).toMatchObject({ code: 0 });
    expect(host.lines("done")).toEqual([dateOf(expected), dateOf(stray)]);
  },
);

test("a second start within the grace, and one that names a done period, are refused with no stop", async () => {
  const host = await wrappingHost(server);
  const flags = utc("0 9 1 1 *");
  await host.start([WORK], { flags });
  const [period] = host.lines("done") as [string];
  expect(await host.start([WORK], { flags })).toMatchObject({ code: 75 });
  await server.ok("PUT", `/jobs/${host.job}`, { body: { stages: ONE_STAGE, graceSeconds: 0 } });
  expect(await host.start([WORK], named(period))).toMatchObject({ code: 75 });
  expect(await host.verdicts()).toEqual({ [period]: "ok/reported" });
});

test("a start whose refusal is lost on the way asks again, and is still refused", async () => {
  const host = await wrappingHost(server);
  const other = await wrappingHost(server, host.job);
  const flags = utc("0 9 1 1 *");
  await host.start([WORK], { flags });
  await server.ok("PUT", `/jobs/${host.job}`, {
    body: { ...(await server.ok("GET", `/jobs/${host.job}`)), graceSeconds: 0 },
  });
  let leases = 0;
  const losing = await proxyTo(server.url, async (route, forward) => {
    const reply = await forward();
    return route.endsWith("/leases") && ++leases === 1 ? "drop" : reply;
  });
  expect(await other.start([WORK], { flags, env: { ...losing, RESUMEGATE_RETRY_SECONDS: "30" } })).toMatchObject({
    code: 75,
  });
  expect([leases, other.lines("done")]).toEqual([2, []]);
  expect(Object.values(await host.verdicts()).sort()).toEqual(["not_started/start_refused", "ok/reported"]);
});

test("a new wrapped job may overlap, and with hold the refused start is a stop that names its cause", async () => {
  const host = await wrappingHost(server);
  const first = host.start([`${WORK}; ${UNTIL_GO}`], named("a"));
  await expect.poll(() => host.lines("done")).toEqual(["a"]);
  expect(await host.start([WORK], named("b"))).toMatchObject({ code: 0 });

  await server.ok("PUT", `/jobs/${host.job}`, { body: { stages: ONE_STAGE, overlap: "hold" } });
  expect(await host.start([WORK], named("c"))).toMatchObject({ code: 75 });
  expect(await host.person("c").verdict()).toBe("not_started/start_refused");
  await expect.poll(() => alertsOf(host.job)).toEqual([expect.stringContaining("still running")]);
  host.write("go", "");
  await first;
});

test("a start reports a run that died with its host, and is held only while a process of it lives", async () => {
  const host = await wrappingHost(server);
  await server.ok("PUT", `/jobs/${host.job}`, { body: { stages: ONE_STAGE, overlap: "hold" } });
  void host.start([`echo $PPID > runner; echo $$ > command; ${UNTIL_GO}`], named("a"));
  await expect.poll(() => host.lines("command")).toHaveLength(1);
  process.kill(Number(host.lines("runner")[0]), "SIGKILL");
  expect(await host.start([WORK], named("b"))).toMatchObject({ code: 75 });

  process.kill(-Number(host.lines("command")[0]), "SIGKILL");
  expect(await host.start([WORK], named("c"))).toMatchObject({ code: 0 });
  expect(await host.verdicts()).toEqual({
    a: "unknown/reported_unknown",
    b: "not_started/start_refused",
    c: "ok/reported",
  });
});

test("after a restore, a period that this host has run is not run again, and the server learns of it", async () => {
  const host = await wrappingHost(server);
  await host.start([WORK], named("before"));
  const place = await newPlace();
  const file = path.join(host.home, "database.backup");
  await command(server.environment, "backup", file);
  await host.start([WORK], named("done"));
  await host.start([`${WORK}; exit 1`], named("failed"));

  await command(place.env, "restore", file);
  const restored = await place.serve();
  await restored.ok("POST", "/access-review");
  for (const period of ["done", "failed"])
    expect(await host.start([WORK], { ...named(period), env: { RESUMEGATE_URL: restored.url } })).toMatchObject({
      code: 75,
    });
  expect(host.lines("done")).toEqual(["before", "done", "failed"]);
  const { items } = await restored.ok("GET", "/periods", { query: { job: host.job } });
  expect(Object.fromEntries(items.map(({ period, state }: any) => [period, state]))).toEqual({
    before: "ok",
    done: "ok",
    failed: "unknown",
  });
});

test("two hosts that share a job both hold without the server, unless told to run", async () => {
  const one = await wrappingHost(server);
  const other = await wrappingHost(server, one.job);
  for (const [index, host] of [one, other, one].entries()) await host.start([":"], named(`p${index}`));
  const env = await cutOff();
  for (const host of [one, other]) {
    const held = await host.start([WORK], { ...named("down"), env });
    expect(held).toMatchObject({ code: 2, stderr: expect.stringContaining("another host") });
    await host.cli(["flush"]);
  }
  expect([...one.lines("done"), ...other.lines("done")]).toEqual([]);
  await expect.poll(() => alertsOf(one.job)).toHaveLength(1);
  expect(await one.start([WORK], { flags: ["--period=told", "--offline=run"], env })).toMatchObject({ code: 0 });
});

test("a host learns of another that has only ever run without the server", async () => {
  const one = await wrappingHost(server);
  const other = await wrappingHost(server, one.job);
  const env = await cutOff();
  await one.start([":"], { ...named("a"), env });
  await one.cli(["flush"]);
  expect(await other.start([":"], named("a"))).toMatchObject({ code: 75 });
  const held = await other.start([WORK], { ...named("b"), env });
  expect(held).toMatchObject({ code: 2, stderr: expect.stringContaining("another host") });
});

test("a state folder that has moved, as a container's volume does, is still one host", async () => {
  const host = await wrappingHost(server);
  const folders = ["first", "second"].map((name) => ({ RESUMEGATE_STATE_DIR: path.join(host.home, name) }));
  await host.start([":"], { ...named("a"), env: folders[0] });
  cpSync(path.join(host.home, "first"), path.join(host.home, "second"), { recursive: true });
  await host.start([":"], { ...named("b"), env: folders[1] });
  expect(await host.start([WORK], { ...named("c"), env: { ...folders[1], ...(await cutOff()) } })).toMatchObject({
    code: 0,
  });
});

test("without the server, a period that it last called stopped or closed is held", async () => {
  const host = await wrappingHost(server);
  await host.start([":"], named("first"));
  for (const period of ["stopped", "closed"]) {
    const effects = [{ stage: "run", state: "not_done" }];
    await server.ok("POST", "/records", { body: { job: host.job, period, runId: period, status: "failed", effects } });
  }
  await host.person("closed").post("/closures", { as: "by_hand", reason: "Done by hand." });
  await host.start([":"], named("second"));
  const env = await cutOff();
  for (const period of ["stopped", "closed", "new"]) await host.start([WORK], { ...named(period), env });
  expect(host.lines("done")).toEqual(["new"]);
});

test("while a person's schedule differs from the host's line, each start of that line still runs", async () => {
  const host = await wrappingHost(server);
  const flags = utc("0 9 * * *", "--period", "day");
  await host.start([WORK], { flags, at: nine(1) + 1000 });
  const job = await server.ok("GET", `/jobs/${host.job}`);
  await server.ok("PUT", `/jobs/${host.job}`, { body: { ...job, schedule: { cron: "0 10 * * *", timeZone: "UTC" } } });
  expect(await host.start([WORK], { flags, at: nine(2) + 1000 })).toMatchObject({ code: 0 });
  expect(await host.start([WORK], { flags: utc("61 9 * * *"), at: nine(3) + HOUR })).toMatchObject({ code: 0 });
  expect(host.lines("done")).toEqual([1, 2, 3].map((days) => dateOf(nine(days))));
  expect((await server.ok("GET", `/jobs/${host.job}`)).schedule.cron).toBe("0 10 * * *");
});
