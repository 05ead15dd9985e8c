import { beforeAll, expect, test } from "vitest";
import { jobHost } from "../support/example-job-host";
import { useSharedServer } from "../support/shared-server";
import { newJob, newStop } from "../support/stops";
import { typedCommand } from "../support/typed-command";

const server = useSharedServer();
const DAILY = { schedule: { cron: "0 0 * * *", timeZone: "UTC" }, period: { unit: "day", offset: 0 } };
const RANGE = { from: "2026-03-01", to: "2026-03-03" };
const RANGE_FLAGS = ["--from", RANGE.from, "--to", RANGE.to];

const tokens = { viewer: "", responder: "", lead: "" };
beforeAll(async () => {
  for (const role of ["viewer", "responder", "lead"] as const) tokens[role] = (await server.person(role)).token;
});

function command(args: string[], role: keyof typeof tokens = "responder", env = {}) {
  return typedCommand(args, { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: tokens[role], ...env });
}

async function yesToEach(path: string, query = {}): Promise<string[]> {
  const { checklist } = await server.ok("GET", path, { query });
  return checklist.map(() => "y");
}

const idIn = (output: string) => /\/plans\/(\S+)/.exec(output)![1]!;

async function plansOf(job: string) {
  const { items } = await server.ok("GET", "/plans", { query: { limit: 200 } });
  return items.filter((plan: any) => plan.job === job);
}

test("a backfill is followed to its failed step, and continued to its end after the fix", async () => {
  const job = "planned-export";
  const host = jobHost(server.url, await server.jobToken([job]));
  const stages = [
    { name: "fetch", kind: "input", run: `test -e repaired || test "$RESUMEGATE_PERIOD" != 2026-03-02` },
    { name: "save", kind: "save", run: `echo "$RESUMEGATE_PERIOD" >> saved` },
  ];
  host.configure({ [job]: { ...DAILY, resume: { via: "agent" }, stages } });
  await host.run(["apply"]);
  await host.startAgent();

  const answers = await yesToEach("/plans/preview", { job, ...RANGE });
  const first = await command(["plan", job, ...RANGE_FLAGS]).finish(...answers, "start", "The host was off.");
  expect(first.output).toContain(`The plan stopped because ${job} 2026-03-02 did not succeed`);
  expect([first.code, host.lines("saved")]).toEqual([2, ["2026-03-01"]]);

  host.write("repaired");
  const id = idIn(first.output);
  const second = await command(["plans", "continue", id]).finish(
    ...(await yesToEach(`/plans/${id}/preview`)),
    "continue",
  );
  expect(second).toEqual({ code: 0, output: expect.stringContaining("[Done] Done: 3") });
  expect(host.lines("saved")).toEqual(["2026-03-01", "2026-03-02", "2026-03-03"]);
  expect(await plansOf(job)).toMatchObject([{ reason: "The host was off.", by: { name: "Test responder" } }]);
});

test("a dry run, a No, one yes too many and a stale preview each start nothing", async () => {
  const { key, record } = await newJob(server, DAILY, RANGE.to);
  const args = ["plan", key.job, ...RANGE_FLAGS, "--reason", "Missed."];
  const answers = await yesToEach("/plans/preview", { job: key.job, ...RANGE });
  const dry = await command([...args, "--dry-run"], "viewer", { LANG: "ja_JP.UTF-8" }).finish();
  expect(dry).toEqual({ code: 0, output: expect.stringMatching(/2026-03-02 {2}\[実行する\].*実行する: 3/s) });
  expect((await command(args).finish("n", ...answers, "start")).code).toBe(2);
  expect((await command(args).finish(...answers, "y", "start")).code).toBe(2);

  const late = command(args);
  await late.asks("[1/");
  await record({ status: "succeeded" });
  expect(await late.finish(...answers, "start")).toEqual({ code: 2, output: expect.stringContaining("has changed") });
  expect(await plansOf(key.job)).toEqual([]);
});

test("a plan that waits for a person says so, and is stopped and cancelled by its ID", async () => {
  const { job } = (await newJob(server, DAILY)).key;
  const answers = await yesToEach("/plans/preview", { job, ...RANGE });
  const started = await command(["plan", job, ...RANGE_FLAGS, "--no-wait"]).finish(...answers, "start", "Missed.");
  expect(started.code).toBe(0);
  const id = idIn(started.output);
  const watching = command(["plans", "show", id], "viewer");
  await watching.asks(`The plan is waiting for someone to start ${job} ${RANGE.from}`);
  expect((await command(["plans", "stop", id], "viewer").finish()).code).toBe(1);
  expect((await command(["plans", "stop", id]).finish()).code).toBe(0);
  expect(await watching.finish()).toEqual({ code: 2, output: expect.stringContaining("responder stopped this plan") });
  expect((await command(["plans", "cancel", id]).finish()).code).toBe(0);
  expect((await command(["plans"]).finish()).output).toMatch(new RegExp(`${id} .*\\[Cancelled\\]`));
});

test("a responder's redo waits for a lead, who continues it", async () => {
  const { key, record } = await newJob(server, DAILY, RANGE.from);
  await record({ status: "succeeded" });
  const asked = await command(["plan", key.job, "--from", key.period, "--redo"]).finish("ask", "Wrong prices.");
  expect(asked).toEqual({ code: 2, output: expect.stringContaining("This plan is waiting for a lead") });
  const id = idIn(asked.output);
  const answers = [...(await yesToEach(`/plans/${id}/preview`)), "continue"];
  const args = ["plans", "continue", id, "--no-wait"];
  expect((await command(args).finish(...answers)).output).toContain("only a lead can continue it");
  expect((await command(args, "lead").finish(...answers)).code).toBe(0);
  expect(await plansOf(key.job)).toMatchObject([{ status: "running" }]);
});

test("a period that may have written points to its own checklist, and a backwards range is an error", async () => {
  const { job, period } = (await newStop(server, DAILY)).key;
  const own = await command(["plan", job, "--from", period]).finish("y", "y", "y", "start");
  expect(own).toEqual({ code: 2, output: expect.stringMatching(/Open its checklist: http.*Nothing was started/s) });
  const backwards = await command(["plan", job, "--from", RANGE.to, "--to", RANGE.from]).finish();
  expect(backwards).toEqual({ code: 1, output: expect.stringMatching(/^resumegate: (from|to): /) });
});
