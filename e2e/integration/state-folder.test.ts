import { randomUUID } from "node:crypto";
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { folderName } from "@/lib/runner/config/names";
import { command, newPlace } from "../support/backups";
import { onCall } from "../support/example-on-call";
import { proxyTo } from "../support/meddling-proxy";
import { setUpJob, stage } from "../support/runner-job";
import { copyRun, jobFolderIn, numbered, periodFolders, sizeOf } from "../support/state-folder";
import { useServer } from "../support/stops";
import { UNTIL_GO, wrappingHost } from "../support/wrapping-host";

const server = useServer();

const WORK = 'echo "$RESUMEGATE_PERIOD" >> done';
const OFFLINE = { RESUMEGATE_TOKEN: "" };
const KEEP_ALL = { RESUMEGATE_KEEP_DAYS: "1" };

async function wrapped() {
  const host = await wrappingHost(server);
  const folder = jobFolderIn(path.join(host.home, ".local/state/resumegate"), host.job);
  const run = (period: string, line = WORK, env = {}) => host.start([line], { flags: ["--period", period], env });
  return {
    ...host,
    folder,
    run,
    at: (period: string, ...parts: string[]) => path.join(folder, folderName(period), ...parts),
    has: (period: string) => existsSync(path.join(folder, folderName(period))),
    /** Runs that the server has, and whose folders are all there. */
    async history(periods: (string | null)[], line = ":") {
      const seed = `seed ${randomUUID()}`;
      await run(seed, line, OFFLINE);
      copyRun(folder, seed, periods);
      await host.cli(["flush"], KEEP_ALL);
    },
  };
}

test("a wrapped line with no schedule and no agent keeps a state folder of one size", async () => {
  const host = await wrapped();
  const sizes: number[] = [];
  for (let run = 0; run < 28; run++) {
    expect(await host.start([":"])).toMatchObject({ code: 0, stderr: "" });
    sizes.push(sizeOf(host.folder).inodes);
  }
  expect(Math.max(...sizes.slice(22))).toBeLessThanOrEqual(Math.max(...sizes.slice(16, 22)));
  expect(periodFolders(host.folder).length).toBeLessThanOrEqual(16);
});

test("a long history goes a few periods at a start, past any number of open stops, which stay whole", async () => {
  const host = await wrapped();
  const line = `echo "it broke"; touch "$RESUMEGATE_WORK_DIR/rows"; [ -e fixed ] && echo "$DAY" >> done`;
  await host.run("the stop", line, { DAY: "its own" });
  await host.history(numbered(110, "stop"), "exit 1");
  await host.history(Array(60).fill(null));
  const named: number[] = [];
  const watched = await proxyTo(server.url, (route, forward, body) => {
    if (route.endsWith("/leases")) named.push(JSON.parse(body).runner.keptRuns.length);
    return forward();
  });

  for (let start = 0; start < 8; start++) {
    const before = periodFolders(host.folder).length;
    expect(await host.start([":"], { env: watched })).toMatchObject({ code: 0, stderr: "" });
    expect(before - periodFolders(host.folder).length).toBeLessThan(25);
  }
  expect(periodFolders(host.folder).length).toBeLessThan(112 + 20);
  expect(numbered(110, "stop").every(host.has)).toBe(true);
  expect(Math.max(...named)).toBeLessThanOrEqual(100);
  expect(readdirSync(path.join(host.folder, "invocations")).length).toBeLessThanOrEqual(101);

  expect(existsSync(host.at("the stop", "work", "rows"))).toBe(true);
  expect((await host.cli(["log", host.job, "--period", "the stop"])).stdout).toContain("it broke");
  host.write("fixed", "");
  await server.ok("POST", `/jobs/${host.job}/confirm`);
  await host.cli(["resume", await host.person("the stop").resume({ "done:run": "no" })]);
  expect(host.lines("done")).toEqual(["its own"]);
});

test("what is unsent, in use or a person's own stays", async () => {
  const host = await wrapped();
  const result = '"$RESUMEGATE_WORK_DIR/report.csv"';
  await host.run(
    "result",
    `touch ${result}; printf '{"artifact":{"location":"%s"}}\\n' ${result} >> "$RESUMEGATE_REPORT_FILE"`,
  );
  await host.run("daemon", `touch "$RESUMEGATE_WORK_DIR/pid"; setsid sh -c '${UNTIL_GO}' >/dev/null 2>&1 &`);
  await host.run("background", `(${UNTIL_GO}) >/dev/null 2>&1 &`);
  const noRecords = await proxyTo(server.url, async (route, forward, body) =>
    route.endsWith("/records") && body.includes('"batch 3"') ? new Response("", { status: 500 }) : forward(),
  );
  // It sends the job's backlog too, half a second after its start.
  const running = host.run("closed while running", `echo >> began; ${UNTIL_GO}`, noRecords);
  await expect.poll(() => host.lines("done").length + Number(existsSync(path.join(host.home, "began")))).toBe(1);
  const { items } = await server.ok("GET", "/records", { query: { job: host.job, period: "closed while running" } });
  const ended = { job: host.job, period: "closed while running", runId: items[0].runId, status: "succeeded" };
  await server.ok("POST", "/records", { body: ended });
  await host.history(numbered(4));

  writeFileSync(host.at("batch 1", "notes.txt"), "");
  mkdirSync(path.join(host.folder, "my-backups"));
  mkdirSync(path.join(host.home, "outside"));
  host.write("outside/file", "");
  symlinkSync(path.join(host.home, "outside"), host.at("batch 2", "work", "link"));
  mkdirSync(host.at("batch 2", "work", "cache", "module"), { recursive: true });
  chmodSync(host.at("batch 2", "work", "cache"), 0o555);
  await host.run("batch 3", WORK, OFFLINE);
  await host.run("seed", ":", OFFLINE);
  copyRun(host.folder, "seed", numbered(10, "later"));
  await host.run("next", ":", { ...noRecords, RESUMEGATE_RETRY_SECONDS: "0" });

  const kept = ["result", "daemon", "background", "closed while running", "batch 1", "batch 3"];
  expect([...kept, "batch 2", "batch 4"].filter(host.has)).toEqual(kept);
  expect(readdirSync(host.folder).filter((name) => /^my-|removed$/.test(name))).toEqual(["my-backups", "removed"]);
  expect(existsSync(path.join(host.home, "outside/file"))).toBe(true);

  host.write("go", "");
  await running;
  await expect.poll(() => host.cli(["flush"]).then(() => kept.filter(host.has))).toEqual(["result", "batch 1"]);
});

test("RESUMEGATE_KEEP_DAYS of the job's line also holds for flush, and a wrong value removes nothing", async () => {
  const host = await wrapped();
  await host.history(numbered(20));
  await host.run("next", ":", KEEP_ALL);
  await host.cli(["flush"]);
  const wrong = await host.run("last", ":", { RESUMEGATE_KEEP_DAYS: "a week" });
  expect(wrong).toMatchObject({ code: 0, stderr: expect.stringContaining("RESUMEGATE_KEEP_DAYS must be") });
  expect(periodFolders(host.folder)).toHaveLength(23);
});

test("a start by hand without RESUMEGATE_KEEP_DAYS removes nothing that the job's line keeps, until that says 0", async () => {
  const host = await wrapped();
  await host.history(numbered(20));
  await host.run("by its line", ":", KEEP_ALL);
  await host.run("by hand", ":");
  await host.run("by hand again", ":");
  await host.cli(["flush"]);
  expect(periodFolders(host.folder)).toHaveLength(24);

  await host.run("changed line", ":", { RESUMEGATE_KEEP_DAYS: "0" });
  expect(host.has("batch 1")).toBe(false);
});

test("a removed period is refused offline, under a new name, and by starts that meet its removal", async () => {
  const host = await wrapped();
  await host.history(numbered(30));
  // As after kills: one between the note and the removal, and one in the middle of deleting.
  cpSync(host.at("batch 1"), path.join(host.home, "copy"), { recursive: true });
  const starts = numbered(4).map((period) => host.run(period, WORK, OFFLINE));
  await Promise.all([host.cli(["flush"]), host.cli(["flush"]), ...starts]);
  await host.history(numbered(10, "later"));
  await host.cli(["flush"]);
  expect(numbered(10).filter(host.has)).toEqual([]);
  cpSync(path.join(host.home, "copy"), host.at("batch 1"), { recursive: true });
  renameSync(path.join(host.home, "copy"), `${host.at("batch 2")}.0123abcd.removed`);
  await host.cli(["flush"]);
  expect(readdirSync(host.folder).filter((entry) => /^batch_[12]-/.test(entry))).toEqual([]);

  const { name } = await server.ok("POST", `/jobs/${host.job}/rename`, { body: { name: `new-${randomUUID()}` } });
  const asRenamed = (period: string, env = {}) =>
    host.cli(["run", "--job", name, "--period", period, "--", "sh", "-c", WORK], env);
  await asRenamed("batch 5");
  for (const period of ["batch 1", "batch 5", "batch 6"])
    expect(await asRenamed(period, OFFLINE)).toMatchObject({ code: 75, stderr: expect.stringContaining("done") });
  expect(await asRenamed("new", OFFLINE)).toMatchObject({ code: 0 });
  expect(host.lines("done")).toEqual(["new"]);
});

test("after a restore, a removed period is neither started nor resumed, however old it is", async () => {
  const host = await wrapped();
  await host.run("batch 2000", ":");
  await host.run("batch 3000", `test -e fixed || exit 1; ${WORK}`);
  await server.ok("POST", `/jobs/${host.job}/confirm`);
  const file = path.join(host.home, "database.backup");
  await command(server.environment, "backup", file);
  host.write("fixed", "");
  await host.cli(["resume", await host.person("batch 3000").resume({ "done:run": "no" })]);
  await host.history(numbered(1030).filter((period) => period !== "batch 9"));
  await host.run("batch 3001", ":");
  await host.cli(["flush"]);
  expect(["batch 1", "batch 500", "batch 3000"].filter(host.has)).toEqual([]);

  const tooOld = { code: 75, stderr: expect.stringContaining("no longer remembers") };
  expect(await host.run("batch 1", WORK, OFFLINE)).toMatchObject(tooOld);
  // A server that has lost nothing knows that this one has never run.
  expect(await host.run("batch 9")).toMatchObject({ code: 0 });

  const place = await newPlace();
  await command(place.env, "restore", file);
  const restored = await place.serve();
  await restored.ok("POST", "/access-review");
  const env = { RESUMEGATE_URL: restored.url };
  const person = (period: string) => onCall(restored.api, host.job, period);
  expect(await host.run("batch 2", WORK, env)).toMatchObject(tooOld);
  expect(await host.run("batch 500", WORK, env)).toMatchObject({ code: 75, stderr: expect.stringContaining("done") });
  expect(await person("batch 500").verdict()).toBe("unknown/reported_unknown");

  const order = await person("batch 3000").resume({ "done:run": "no" });
  const resumed = await host.cli(["resume", order], env);
  expect(resumed).toMatchObject({ code: 1, stderr: expect.stringContaining("nothing was run") });
  expect(JSON.stringify(await person("batch 3000").decision())).toContain("This run succeeded, according to its host");

  expect(await host.run("batch 4000", WORK, env)).toMatchObject({ code: 0 });
  expect(host.lines("done")).toEqual(["batch 3000", "batch 9", "batch 4000"]);
}, 120_000);

test("a removed period that opens again gives no finding from what is gone, and no resume that needs it", async () => {
  const job = `staged-${randomUUID()}`;
  const stages = [
    stage("fetch", "input", 'echo 1 > "$RESUMEGATE_WORK_DIR/rows"'),
    stage("save", "save", "echo saved >> done"),
    stage("publish", "save", "echo published >> done", {
      check: 'test -e "$RESUMEGATE_WORK_DIR/rows" || exit 3',
    }),
  ];
  const { host, args, person } = await setUpJob(server, job, { inputFile: "resumegate.yaml", stages });
  await host.run(args);
  await host.run(["run", job, "--period=seed"], {
    ...(await proxyTo(server.url, async () => "drop")),
    RESUMEGATE_RETRY_SECONDS: "0",
  });
  const folder = jobFolderIn(path.join(host.folder, ".resumegate"), job);
  copyRun(folder, "seed", numbered(20));
  await host.run(["run", job, "--period=next"]);
  expect(periodFolders(folder).filter((name) => name.startsWith("2026"))).toEqual([]);

  await person.post("/disputes", { reason: "It was never published." });
  const agent = await host.startAgent();
  await expect.poll(person.findings).toEqual(["process cannot_tell", "input cannot_tell", "check publish cannot_tell"]);
  await agent.stop();
  const order = await person.resume({ "done:publish": "no" });
  const resumed = await host.run(["resume", order, "--latest-env"]);
  expect(resumed).toMatchObject({ code: 1, output: expect.stringContaining("work folder is not on this host") });
  expect(host.lines("done")).toHaveLength(6);
});
