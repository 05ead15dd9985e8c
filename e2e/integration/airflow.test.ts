import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { textOf } from "@/lib/base/statement";
import { attemptsOf } from "@/lib/core/sources/evidence";
import { read } from "@/lib/platform/database/database";
import { DAILY, NIGHTLY, airflowScenario, type AirflowScenario } from "../support/airflow-scenario";
import { newChain } from "../support/chain";
import { USERS, startAirflow, type RealAirflow } from "../support/real-airflow";
import { IS_REAL, type Reply } from "../support/recorded-system";
import { besideServer } from "../support/retention";
import { periodOf } from "../support/stops";

let real: RealAirflow;
beforeAll(async () => void (IS_REAL && (real = await startAirflow())), 1_800_000);
afterAll(() => real?.stop());

function scenario(name: string, title: string, play: (it: AirflowScenario) => Promise<void>) {
  test(title, IS_REAL ? { timeout: 600_000 } : {}, async () => {
    const it = await airflowScenario(name, real);
    onTestFinished(it.close);
    await play(it);
    it.system.keep();
  });
}

type Stop = ReturnType<typeof periodOf>;

const ONCE_EACH = ["extract", "load_a", "load_b", "report"];

/** The first state of most scenarios: today's run has failed in one branch. */
async function stoppedDiamond(it: AirflowScenario, settings: object = {}): Promise<Stop> {
  await it.begin(async () => {
    real.failing("load_a");
    await real.setDags({ nightly: NIGHTLY });
    await real.ended();
  });
  await it.add(settings);
  return it.periodWithRun("nightly");
}

const runPath = async (dag = "nightly") => `dags/${dag}/dagRuns/${(await real.runs(dag))[0].dag_run_id}`;

async function clearByHand(body: object) {
  const [{ dag_id, dag_run_id }] = await real.runs();
  await real.api("POST", `dags/${dag_id}/clearTaskInstances`, { dag_run_id, dry_run: false, ...body });
}

/** Says that these stages are done and no other, and gives the decision. */
async function answerAll(stop: Stop, done: string[]) {
  for (;;) {
    const decision = await stop.decision();
    const item: string | undefined = decision.checklist.find(({ answer }: any) => answer === null)?.item;
    if (!item) return decision;
    await stop.answer({
      [item]: !item.startsWith("done:") || done.includes(item.slice("done:".length)) ? "yes" : "no",
    });
  }
}

const blockersOf = ({ gate }: any): string[] => gate.blockers.map(({ code }: any) => code);
const statesOf = ({ runs }: any) => runs.map(({ status }: any) => status);

/** What the stop's page shows of its latest run. */
async function shownOf({ server }: AirflowScenario, stop: Stop) {
  const { runId } = (await stop.decision()).runs.at(-1);
  const { job, attempts } = await besideServer(server, async () => {
    const { id } = await read().job.findFirstOrThrow({ where: { name: stop.key.job } });
    return attemptsOf(id, [runId]);
  });
  const { notes = [], parts, reruns } = attempts.get(runId)!;
  return {
    job,
    reruns,
    notes: notes.map(textOf).join("\n"),
    parts: parts!.map(({ name, state }) => `${name} ${state}`),
  };
}

async function sayOfStages({ server }: AirflowScenario, { jobPath }: Stop, said: Record<string, object>) {
  const { stages, schedule, resume } = await server.ok("GET", jobPath);
  const changed = stages.map((stage: any) => ({ ...stage, ...said[stage.name] }));
  await server.ok("PUT", jobPath, { body: { stages: changed, schedule, resume } });
}

/** Requests the resume that the gate offers, and gives a look at the request. */
async function request({ server }: AirflowScenario, stop: Stop) {
  const { status, json } = await stop.post("/resumes", { fromStage: (await stop.decision()).gate.fromStage });
  expect([status, json.detail]).toEqual([201, undefined]);
  return () => server.ok("GET", `/orders/${json.orderId}`);
}

async function resume(it: AirflowScenario, stop: Stop) {
  const before = it.system.changes().length;
  const order = await request(it, stop);
  await expect.poll(async () => (await order()).endNote ?? it.system.changes().length).toBe(before + 1);
  return { order, sent: JSON.parse(it.system.changes().at(-1)!.body) };
}

/** Gives why the request was cancelled. */
async function refusedResume(it: AirflowScenario, stop: Stop): Promise<string> {
  const order = await request(it, stop);
  await expect.poll(async () => (await order()).status).toBe("cancelled");
  expect(it.system.changes()).toEqual([]);
  return (await order()).endNote;
}

/** From the call that a resume has made to the end of its run. Gives what all tasks have done. */
const finish = (it: AirflowScenario, effects: number) =>
  it.after("the resume has ended", async () => {
    await expect.poll(() => real.effects().length, { timeout: 100_000 }).toBeGreaterThanOrEqual(effects);
    await real.ended();
    return real.effects();
  });

const fix = (it: AirflowScenario) => it.after("the cause is fixed", async () => real.failing());

scenario(
  "guards",
  "no task is cleared unless a dry run matches, and a call that times out is not made again",
  async (it) => {
    const stop = await stoppedDiamond(it, { username: USERS.viewer });
    const { id } = await it.sync();
    const change = (body: object) => it.server.ok("PATCH", `/airflow/${id}`, { body });
    const { gate } = await answerAll(stop, ["extract", "load_b"]);
    expect(gate).toMatchObject({ action: "resume", run: ["load_a", "report"] });
    expect(await refusedResume(it, stop)).toBe(
      "This Airflow user has no permission for dags/nightly/clearTaskInstances.",
    );
    await change({ username: USERS.user, timeoutSeconds: 5 });

    await it.after("the DAG is paused", () => real.api("PATCH", "dags/nightly", { is_paused: true }).then(() => {}));
    expect(blockersOf(await answerAll(stop, ["extract", "load_b"]))).toContain("not_offered");
    expect((await it.jobs()).nightly.notStarting.text).toContain("paused in Airflow");
    await it.after("the DAG is unpaused and fixed", async () => {
      real.failing();
      await real.api("PATCH", "dags/nightly", { is_paused: false });
    });

    // Airflow leaves out a task that it does not know, and says nothing of it.
    it.system.meddle((call, forward) => ((call.body = call.body.replace('"report"', '"renamed"')), forward()));
    await answerAll(stop, ["extract", "load_b"]);
    expect(await refusedResume(it, stop)).toMatch(/dry run did not match.*: report$/);

    it.system.meddle(async (call, forward) => {
      const reply = await forward();
      return call.body.includes('"dry_run":false') ? "never" : reply;
    });
    await answerAll(stop, ["extract", "load_b"]);
    const { order, sent } = await resume(it, stop);
    expect(sent).toMatchObject({
      task_ids: [
        ["load_a", -1],
        ["report", -1],
      ],
      only_failed: true,
    });
    await expect.poll(async () => (await order()).status).toBe("unknown");
    expect(await stop.verdict()).toMatch(/^unknown/);
    expect(await finish(it, 4)).toEqual(ONCE_EACH);
    expect(await stop.verdict()).toBe("ok/reported");
    expect(it.system.changes()).toHaveLength(1);
  },
);

scenario(
  "retry",
  "no resume is offered while Airflow will retry, and a write that it retried may have been done twice",
  async (it) => {
    const retrying = (seconds: number) => ({
      nightly: NIGHTLY.replace("diamond()", `diamond(retries=1, retry_delay=timedelta(seconds=${seconds}))`),
    });
    await it.begin(async () => {
      real.failing("load_a");
      await real.setDags(retrying(3600));
      await real.reaches({ load_a: "up_for_retry", load_b: "success" });
    });
    await it.add();
    const stop = await it.periodWithRun("nightly");
    const waiting = await stop.decision();
    expect(waiting).toMatchObject({ state: "running", gate: { action: "none" } });
    expect((await shownOf(it, stop)).job?.retries?.stages).toEqual(["load_a"]);
    expect((await shownOf(it, stop)).notes).toBe("Airflow is going to retry: load_a");
    expect((await stop.post("/resumes", { fromStage: "load_a" })).status).toBe(409);

    await it.after("the retry has succeeded", async () => {
      real.failing();
      await real.setDags(retrying(1));
      await real.ended();
    });
    const ended = await stop.decision();
    expect([ended.reason, ...statesOf(ended)]).toEqual(["possible_duplicate", "failed", "succeeded"]);
    const lines = await it.server.ok("POST", "/source-output", { body: { ...stop.key, runId: ended.runs[0].runId } });
    expect(lines.parts).toEqual([
      { name: "load_a", text: expect.stringContaining("ConnectionError: The warehouse refused") },
    ]);

    // A server that first reads the run now finds both tries too.
    await it.server
      .ok("POST", "/airflow", { body: { ...it.settings, name: "Later" } })
      .then(({ id }) => it.server.ok("POST", `/airflow/${id}/sync`));
    const late = await (await it.periodWithRun("nightly (nightly)")).decision();
    expect([late.reason, ...statesOf(late)]).toEqual(["possible_duplicate", "failed", "succeeded"]);

    await sayOfStages(it, stop, { load_a: { repeatSafe: "idempotency_key" } });
    expect(await stop.verdict()).toBe("ok/reported");
    expect(it.system.changes()).toEqual([]);
  },
);

scenario("rerun-there", "a rerun that someone made in Airflow cancels a resume, and joins the period", async (it) => {
  const stop = await stoppedDiamond(it);
  await answerAll(stop, ["extract", "load_b"]);
  // The readings fail, so that the request rests on what was true before.
  it.system.meddle(async ({ path }, forward) => (path.includes("~") ? { status: 503, body: "" } : forward()));
  await it.system.step("someone has cleared the failed tasks", async () => {
    real.failing();
    await clearByHand({});
    await real.ended();
  });
  expect(await refusedResume(it, stop)).toContain("Someone has cleared or marked tasks");
  it.system.meddle();
  await it.sync();
  const rerun = await stop.decision();
  expect([rerun.reason, ...statesOf(rerun)]).toEqual(["possible_duplicate", "failed", "succeeded"]);
  expect(rerun.runs[1].reused).toEqual(["extract", "load_b"]);

  await it.after("someone has cleared a task that had succeeded", async () => {
    await clearByHand({ task_ids: ["report"], only_failed: false });
    await real.ended();
  });
  expect(await stop.verdict()).toBe("unknown/duplicate");
});

scenario(
  "marks",
  "a mark of success in Airflow proves nothing, and a changed DAG or a deleted run is not resumed",
  async (it) => {
    const stop = await stoppedDiamond(it);
    // Airflow cannot run the report while the load stays failed.
    expect(blockersOf(await answerAll(stop, ["extract", "load_a", "load_b"]))).toContain("not_offered");
    await stop.answer({ "done:load_a": "no" });
    expect(blockersOf(await stop.decision())).toEqual([]);

    await it.after("the DAG has a new task", () => real.setDags({ nightly: `${NIGHTLY}\n  step("announce")` }));
    await it.system.clock.skip(11 * 60);
    await it.sync();
    const changed = await answerAll(stop, ["extract", "load_b"]);
    expect((await shownOf(it, stop)).notes).toContain("The DAG's tasks have changed since this run");
    expect(blockersOf(changed)).toContain("not_offered");

    await it.after("the run is marked as success", async () => {
      await real.setDags({ nightly: NIGHTLY });
      await real.api("PATCH", await runPath(), { state: "success" });
    });
    const marked = await stop.decision();
    expect([marked.state, ...statesOf(marked)]).toEqual(["unknown", "failed"]);
    expect((await shownOf(it, stop)).notes).toMatch(
      /^Marked as success in Airflow.*: (load_a, report|report, load_a)$/,
    );

    await answerAll(stop, ["extract", "load_b"]);
    await it.after("the run is deleted", async () => real.api("DELETE", await runPath()));
    expect(await refusedResume(it, stop)).toBe("Airflow no longer has this DAG run.");
  },
);

const dag = (name: string, ...lines: string[]) => [`with DAG("${name}", ${DAILY}):`, ...lines].join("\n  ");
const SUCCESS = { new_state: "success" };
const mark = async (name: string, task: string, body: object = SUCCESS) =>
  real.api("PATCH", `${await runPath(name)}/taskInstances/${task}`, body);
const markInBulk = async (name: string, task_id: string) =>
  real.api("PATCH", `${await runPath(name)}/taskInstances`, {
    actions: [{ action: "update", entities: [{ task_id, ...SUCCESS }] }],
  });

/** By job, `ok`, or else the tasks that its stop blames on a mark. */
async function marksOf(it: AirflowScenario) {
  const found: Record<string, string> = {};
  for (const job of Object.keys(await it.jobs())) {
    const { state, runs } = await (await it.periodWithRun(job)).decision();
    found[job] = state === "unknown" ? runs[0].reason.replace(/^Marked by hand in Airflow.*?: /, "marked ") : state;
  }
  return found;
}

scenario("marked-running", "a task or a run that is marked while it runs is a stop, and no other is", async (it) => {
  await it.begin(async () => {
    real.waiting("busy", "noted");
    await real.setDags({
      running: [
        dag("one_task", `step("busy") >> EmptyOperator(task_id="end")`),
        dag("untouched", `step("noted") >> EmptyOperator(task_id="empty")`),
      ].join("\n"),
    });
    await real.reaches({ busy: "running", noted: "running" });
  });
  await it.add();
  expect(await marksOf(it)).toEqual({ one_task: "running", untouched: "running" });

  await it.system.step("one is marked, and the other gets a note and a mark that is refused", async () => {
    await mark("one_task", "busy/-1");
    await mark("untouched", "noted", { note: "It is slow today." });
    const [path, viewer] = [`${await runPath("untouched")}/taskInstances/noted`, await real.tokenFor(USERS.viewer)];
    await expect(real.api("PATCH", path, SUCCESS, viewer)).rejects.toThrow("403");
    real.waiting("busy");
    await real.ended(2);
  });
  // Without the audit log, nothing becomes a success.
  const refused = { status: 403, body: '{"detail":"Forbidden"}' };
  it.system.meddle(async ({ path }, forward) => (path.includes("/eventLogs") ? refused : forward()));
  expect((await it.sync()).fault).toContain("can read on Audit Logs");
  expect(await marksOf(it)).toEqual({ one_task: "running", untouched: "running" });
  const other = await it.server.api("POST", "/airflow", { body: { ...it.settings, name: "Other" } });
  expect(other.json.detail).toContain("can read on Audit Logs");
  // Here every worker's report seems to have been held up, which is no mark.
  it.system.meddle((call, forward) => {
    if (call.path.includes("end_date_lte")) call.path = call.path.replace(/updated_at_gte=[^&]*&/, "");
    return forward();
  });
  await it.sync();
  it.system.meddle();
  expect(it.system.calls.filter(({ path }) => path.includes("/noted/logs/1"))).toHaveLength(1);
  expect(await marksOf(it)).toEqual({ one_task: "marked busy", untouched: "ok" });

  const asked = () => it.system.calls.filter(({ path }) => path.includes("/eventLogs")).length;
  const before = asked();
  await it.sync();
  expect(asked()).toBe(before);

  await it.after("a whole run is marked, a task is marked as skipped, and a deferred task has ended", async () => {
    real.waiting("second", "unwanted");
    await real.setDags({
      running: [
        dag("whole_run", `step("first") >> step("second")`),
        dag("skipped", `step("unwanted")`),
        dag("deferred", `DateTimeSensorAsync(task_id="defers", target_time="2026-01-01T00:00:00Z")`),
      ].join("\n"),
    });
    await real.reaches({ second: "running" });
    await real.api("PATCH", await runPath("whole_run"), { state: "success" });
    await real.reaches({ unwanted: "running" });
    await mark("skipped", "unwanted", { new_state: "skipped" });
    await real.reaches({ defers: "deferred" });
    await real.withTriggerer(() => real.reaches({ defers: "success" }));
    await real.ended(5);
    real.waiting();
  });
  expect(await marksOf(it)).toMatchObject({ whole_run: "marked second", skipped: "marked unwanted", deferred: "ok" });
});

const FAILING = [
  dag("one_task", `step("load") >> EmptyOperator(task_id="end")`),
  dag("whole_run", `step("fine") >> step("load")`),
  dag("retrying", `step("load", retries=1, retry_delay=timedelta(hours=1))`),
  dag("upstream", `step("load") >> EmptyOperator(task_id="end")`),
  dag("past", `step("load") >> EmptyOperator(task_id="end")`),
  dag("unstarted", `step("queues", pool="full")`),
  dag("one_index", `mapped("send", [0, 1]) >> EmptyOperator(task_id="end")`),
  dag(
    "group",
    `with TaskGroup("all") as group:`,
    `  step("fine") >> step("load")`,
    `group >> EmptyOperator(task_id="end")`,
  ),
  dag("sensor", `PythonSensor(task_id="pokes", python_callable=lambda: False, mode="reschedule", poke_interval=3600)`),
].join("\n");

scenario("marked-unread", "a failure that was marked as success before it was read is a stop", async (it) => {
  const stillFailed = await it.begin(async () => {
    real.failing("load", "all.load", "send[1]");
    await real.api("POST", "pools", { name: "full", slots: 0 });
    await real.setDags({ failing: FAILING });
    await real.reaches({ load: "up_for_retry", pokes: "up_for_reschedule", queues: "scheduled" });
    const dayBefore = new Date(Date.parse((await real.runs("past"))[0].run_after) - 86_400_000).toISOString();
    await real.api("POST", "dags/past/dagRuns", { logical_date: dayBefore, run_after: dayBefore });
    const failed = async () => (await real.api("GET", "dags/~/dagRuns?state=failed")).total_entries;
    await expect.poll(failed, { timeout: 100_000, interval: 1000 }).toBe(7);
    await mark("past", "load", { ...SUCCESS, include_past: true });
    await mark("one_task", "load");
    await real.api("PATCH", await runPath("whole_run"), { state: "success" });
    await mark("retrying", "load");
    await mark("upstream", "end", { ...SUCCESS, include_upstream: true });
    await mark("one_index", "send/1");
    // Airflow does not log these, so they show only by coming later than a worker's report would.
    await sleep(11_000);
    await markInBulk("group", "all.load");
    await markInBulk("sensor", "pokes");
    await markInBulk("unstarted", "queues");
    await real.ended(10);
    real.failing();
    return (await real.api("GET", "dags/~/dagRuns/~/taskInstances?state=failed")).total_entries;
  });
  expect(stillFailed).toBe(0);
  await it.add();
  expect(await marksOf(it)).toEqual({
    one_task: "marked load",
    whole_run: "marked load",
    retrying: "marked load",
    upstream: "marked load",
    one_index: "marked send[1]",
    group: "marked all.load",
    sensor: "marked pokes",
    past: "marked load",
    unstarted: "marked queues",
  });
  const past = await Promise.all((await it.periods("past")).map((each) => each.decision()));
  expect(past.map(({ state }) => state)).toEqual(["unknown", "unknown"]);

  const stop = await it.periodWithRun("one_index");
  await sayOfStages(it, stop, { end: { kind: "compute" } });
  await answerAll(stop, []);
  expect((await resume(it, stop)).sent.task_ids).toEqual([
    ["send", 1],
    ["end", -1],
  ]);
  expect(await finish(it, 4)).toEqual(["all.fine", "fine", "send[0]", "send[1]"]);
  expect(await stop.verdict()).toBe("ok/reported");
});

scenario("killed", "a server that is killed during the resume's call does not clear again", async (it) => {
  const { server, system } = it;
  const stop = await stoppedDiamond(it, { timeoutSeconds: 120 });
  await fix(it);
  await answerAll(stop, ["extract", "load_b"]);
  let hasCleared = false;
  system.meddle(async (call, forward) => {
    const reply = await forward();
    return call.body.includes('"dry_run":false') ? ((hasCleared = true), "never") : reply;
  });
  const { order } = await resume(it, stop);
  await expect.poll(() => hasCleared).toBe(true);
  await server.kill();
  system.meddle();
  const effects = await system.step("the cleared tasks have run", async () => {
    await real.reaches({ report: "success" });
    await real.ended();
    return real.effects();
  });
  await system.clock.skip(20);
  await server.restart();
  await it.sync();
  expect([await stop.verdict(), (await order()).status]).toEqual(["ok/reported", "finished"]);
  expect([effects, system.changes().length]).toEqual([ONCE_EACH, 1]);
});

const FAN_OUT = `with DAG("fan_out", ${DAILY}):
  choose = task.branch(task_id="choose")(lambda: "mail.send")()
  with TaskGroup("mail"):
    send = mapped("send", [0, 1, 2, 3])
  choose >> [send, step("by_post")] >> EmptyOperator(task_id="end", trigger_rule="none_failed_min_one_success")`;

scenario(
  "mapped",
  "of a mapped task, only the index that failed runs again, and a branch not taken stays out",
  async (it) => {
    await it.begin(async () => {
      real.failing("mail.send[2]");
      await real.setDags({ fan_out: FAN_OUT });
      await real.ended();
    });
    await it.add();
    const stop = await it.periodWithRun("fan_out");
    expect(stop.key.period).toMatch(/T09:00\+09:00$/);
    await fix(it);
    const decision = await answerAll(stop, ["choose"]);
    expect((await shownOf(it, stop)).notes).toContain("Of the 4 instances of mail.send, 1 did not succeed");
    expect((await shownOf(it, stop)).parts).toEqual(expect.arrayContaining(["by_post skipped", "mail.send[2] failed"]));
    expect(decision.gate.run).toEqual(["mail.send", "end"]);
    const { sent } = await resume(it, stop);
    expect(sent.task_ids).toEqual([
      ["mail.send", 2],
      ["end", -1],
    ]);
    expect(await finish(it, 4)).toEqual([0, 1, 2, 3].map((index) => `mail.send[${index}]`));
    expect(await stop.verdict()).toBe("ok/reported");
  },
);

scenario("mapped-repeat", "a lead's repeat of a mapped task that is partly done runs every index again", async (it) => {
  await it.begin(async () => {
    real.failing("send[1]");
    await real.setDags({ mailing: dag("mailing", `mapped("send", [0, 1]) >> step("report")`) });
    await real.reaches({ send: "failed", report: "upstream_failed" });
    await real.ended();
    real.failing();
  });
  await it.add();
  const stop = await it.periodWithRun("mailing");
  await answerAll(stop, ["send"]);
  expect((await stop.post("/repeats", { stage: "send" })).json.detail).toBeUndefined();
  expect((await answerAll(stop, ["send"])).gate.run).toEqual(["send", "report"]);
  const { sent } = await resume(it, stop);
  expect([sent.only_failed, ...sent.task_ids.map(String).sort()]).toEqual([false, "report,-1", "send,0", "send,1"]);
  expect(await finish(it, 4)).toEqual(["report", "send[0]", "send[0]", "send[1]"]);
  expect(await stop.verdict()).toBe("ok/reported");
});

const UNUSUAL = `with DAG("tidy", ${DAILY}):
  create = step("create")
  create >> step("query") >> step("drop").as_teardown(setups=create)
with DAG("hidden", ${DAILY}):
  step("post") >> EmptyOperator(task_id="end", trigger_rule="all_done")
with DAG("slow", ${DAILY}, dagrun_timeout=timedelta(seconds=25)):
  PythonSensor(task_id="never", python_callable=lambda: False, mode="reschedule", poke_interval=3600) >> step("late")
with DAG("patient", ${DAILY}):
  PythonSensor(task_id="poking", python_callable=lambda: False, mode="reschedule", poke_interval=3600) >> step("after_poke")
  TimeDeltaSensor(task_id="deferring", delta=timedelta(days=9), deferrable=True)
with DAG("doomed", ${DAILY}):
  PythonSensor(task_id="waits", python_callable=lambda: False, mode="reschedule", poke_interval=3600)`;

scenario("unusual", "clean-ups, sensors, a timeout and a deleted run each show as what they are", async (it) => {
  await it.begin(async () => {
    real.failing("query", "post");
    await real.setDags({ unusual: UNUSUAL });
    const rests = { poking: "up_for_reschedule", waits: "up_for_reschedule", deferring: "deferred" };
    await real.reaches({ drop: "success", end: "success", never: "skipped", ...rests });
    await expect.poll(async () => (await real.runs()).filter(({ end_date }) => end_date).length).toBe(3);
  });
  await it.add();
  const decisionOf = async (job: string) => (await it.periodWithRun(job)).decision();
  const shown = async (job: string) => shownOf(it, await it.periodWithRun(job));

  const hidden = await decisionOf("hidden");
  expect([hidden.state, hidden.runs[0].reason]).toEqual(["unknown", "Failed in Airflow: post"]);
  expect((await shown("hidden")).notes).toContain("Airflow shows this DAG run as success");

  const tidy = await shown("tidy");
  expect(tidy.notes).toMatch(/set-up again: create$/);
  expect(tidy.reruns).toEqual([{ including: ["query", "create"] }]);

  // Airflow calls the sensor skipped, though it was not left out on purpose.
  const slow = await answerAll(await it.periodWithRun("slow"), []);
  expect((await shown("slow")).parts).toEqual(["never skipped", "late none"]);
  expect([slow.runs[0].reason, slow.gate.run]).toEqual([expect.stringContaining("dagrun_timeout"), ["never", "late"]]);

  expect(statesOf(await decisionOf("patient"))).toEqual(["running"]);
  await it.after("one run is marked as failed, and one is deleted", async () => {
    await real.api("PATCH", await runPath("patient"), { state: "failed" });
    // Paused, or the scheduler would make the run again.
    await real.api("PATCH", "dags/doomed", { is_paused: true });
    await real.api("PATCH", await runPath("doomed"), { state: "failed" });
    await real.api("DELETE", await runPath("doomed"));
    // The timeout has left a callback for this file. Once the file is gone, the DAG processor would wait for it for ever.
    await real.setDags({ unusual: UNUSUAL });
    real.failing();
  });
  const patient = await answerAll(await it.periodWithRun("patient"), []);
  expect(patient.gate.run.toSorted()).toEqual(["after_poke", "deferring", "poking"]);
  const doomed = await decisionOf("doomed");
  expect([doomed.reason, doomed.runs[0].reason]).toEqual(["reported_unknown", "Airflow no longer has this DAG run."]);

  const stop = await it.periodWithRun("tidy");
  await sayOfStages(it, stop, { create: { kind: "compute" }, drop: { kind: "compute" } });
  expect((await answerAll(stop, [])).gate.run).toEqual(["create", "query", "drop"]);
  expect((await resume(it, stop)).sent.only_failed).toBe(false);
  expect(await finish(it, 5)).toEqual(["create", "create", "drop", "drop", "query"]);
  expect(await stop.verdict()).toBe("ok/reported");
});

const PRODUCER = `with DAG("orders", ${DAILY}):
  step("load", outlets=[Asset("orders")])
with DAG("follower", schedule=[Asset("orders")]):
  step("follow")`;

scenario(
  "other-starts",
  "runs by hand, by a backfill, on an asset and by Run now each find their period",
  async (it) => {
    const { server, system } = it;
    await it.begin(async () => {
      await real.setDags({ orders: PRODUCER });
      await real.ended(2);
    });
    await it.add();
    const today = await it.periodWithRun("orders");
    expect((await it.periodWithRun("follower")).key.period).toMatch(/^asset_triggered__/);

    const slot = Date.parse(today.key.period) - 3 * 86_400_000;
    await it.after("someone has triggered a run and a backfill", async () => {
      await real.api("PATCH", "dags/follower", { is_paused: true });
      await real.api("POST", "dags/orders/dagRuns", { logical_date: null });
      const at = new Date(slot).toISOString();
      await real.api("POST", "backfills", { dag_id: "orders", from_date: at, to_date: at });
      await real.ended(4);
    });
    const [earlier, ...others] = await it.periods("orders");
    expect([Date.parse(earlier!.key.period), await earlier!.verdict(), others.length]).toEqual([
      slot,
      "ok/reported",
      1,
    ]);
    expect(await today.verdict()).toBe("unknown/duplicate");
    expect((await shownOf(it, today)).notes).toBe("admin triggered this DAG run outside its schedule.");

    await answerAll(today, ["load"]);
    expect((await today.post("/closures", { as: "done" })).json.detail).toBeUndefined();
    await server.ok("POST", "/jobs/orders/confirm", { body: {} });
    const from = await it.after("the time for Run now", async () => `${new Date().toISOString().slice(0, 19)}Z`);
    const { start } = await newChain(server, {});
    const plan = await start(await server.ok("GET", "/plans/preview", { query: { job: "orders", from } }));
    await expect.poll(() => system.changes().length).toBe(1);
    expect(await finish(it, 5)).toEqual(["follow", "load", "load", "load", "load"]);
    await plan.reaches("done");
    expect(await periodOf(server, "orders", from).verdict()).toBe("ok/reported");
  },
);

const TOKYO = `start_date=datetime(2026, 1, 1, tz="Asia/Tokyo")`;
const SCHEDULES = {
  cron: `"30 2 * * mon-fri", ${TOKYO}`,
  preset: `"@monthly", start_date=datetime(2026, 1, 1, tz="America/New_York"), catchup=True`,
  offset: `"0 6 * * *", start_date=datetime(2026, 1, 1, tz=-3)`,
  interval: `timedelta(days=1, hours=2), ${TOKYO}`,
  several: `MultipleCronTriggerTimetable("0 1 * * *", "30 13 * * *", timezone="Asia/Tokyo"), ${TOKYO}`,
  other_zone: `CronTriggerTimetable("0 1 * * *", timezone="Europe/Paris"), ${TOKYO}`,
  events: `EventsTimetable([datetime(2026, 3, 1)]), ${TOKYO}`,
  none: "None",
  asset: `[Asset("orders")]`,
  asset_or_time: `AssetOrTimeSchedule(timetable=CronTriggerTimetable("0 4 * * *", timezone="UTC"), assets=[Asset("orders")])`,
};
const pausedDag = ([name, schedule]: string[]) =>
  `with DAG("${name}", schedule=${schedule}, is_paused_upon_creation=True):\n  step("only")`;

scenario(
  "schedules",
  "schedules come with their time zones, and one that is not certain is not guessed",
  async (it) => {
    const files = { most: Object.entries(SCHEDULES).map(pausedDag).join("\n") };
    const others = { broken: pausedDag(["broken", "None"]), removed: pausedDag(["removed", "None"]) };
    await it.begin(() => real.setDags({ ...files, ...others }));
    const { id } = await it.add();
    const found: Record<string, any> = {};
    for (const name of Object.keys(SCHEDULES)) found[name] = (await it.server.ok("GET", `/jobs/${name}`)).schedule;
    expect(found).toEqual({
      cron: { cron: "30 2 * * mon-fri", timeZone: "Asia/Tokyo" },
      preset: { cron: "0 0 1 * *", timeZone: "America/New_York" },
      offset: null,
      interval: { everySeconds: 26 * 3600 },
      several: { cron: "0 1 * * *; 30 13 * * *", timeZone: "Asia/Tokyo" },
      other_zone: { cron: "0 1 * * *", timeZone: "Europe/Paris" },
      events: null,
      none: null,
      asset: null,
      asset_or_time: { cron: "0 4 * * *", timeZone: "UTC" },
    });
    const warned = Object.values(await it.jobs()).flatMap(({ name, warnings }) =>
      warnings.map(({ code }: any) => `${name} ${code.split(".").pop()}`),
    );
    expect(warned).toEqual(["events scheduleUnknown", "offset zoneUnknown", "preset catchesUp"]);
    expect((await it.server.ok("GET", "/jobs/cron")).paused).toBe(true);
    await it.server.ok("PATCH", `/airflow/${id}`, { body: { timeZone: "America/Sao_Paulo" } });
    await it.sync();
    expect((await it.server.ok("GET", "/jobs/offset")).schedule).toEqual({
      cron: "0 6 * * *",
      timeZone: "America/Sao_Paulo",
    });

    await it.after("one file is broken, and one is gone", () =>
      real.setDags({ ...files, broken: `${others.broken}(` }, { broken: 1 }),
    );
    const { broken, removed } = await it.jobs();
    expect([broken.notStarting.text, removed.notStarting.text]).toEqual([
      expect.stringContaining("import error"),
      expect.stringContaining("no longer finds"),
    ]);
  },
);

const BY_INTERVAL = `with DAG("daily", schedule=CronDataIntervalTimetable("0 0 * * *", "UTC"), start_date=datetime(2026, 1, 1)):
  step("load")`;

scenario(
  "missed",
  "a missed start and a plan's period each trigger one DAG run, which another job waits for",
  async (it) => {
    const { server, system } = it;
    await it.begin(async () => {
      await real.stopScheduler();
      await real.setDags({ daily: BY_INTERVAL });
    });
    expect((await it.add()).fault).toContain("scheduler has stopped");
    const day = (ago: number) => new Date(system.clock.now() - ago * 86_400_000).toISOString().slice(0, 10);
    const { schedule, stages, resume: way } = await server.ok("GET", "/jobs/daily");
    const daily = { schedule, period: { unit: "day", offset: 0 }, graceSeconds: 0 };
    await server.ok("PUT", "/jobs/daily", { body: { ...daily, stages, resume: way, since: `${day(1)}T00:00:00Z` } });
    await it.sync();
    const [yesterday, today] = await it.periods("daily");
    expect(await yesterday!.verdict()).toBe("not_started/no_start");
    expect(blockersOf(await answerAll(yesterday!, []))).toEqual(["not_offered"]);
    expect(blockersOf(await answerAll(today!, []))).toContain("retry_pending");

    await it.after("the scheduler is back, and has run the latest time", async () => {
      await real.startScheduler();
      await real.ended();
    });
    expect([await yesterday!.verdict(), await today!.verdict()]).toEqual(["not_started/no_start", "ok/reported"]);
    await answerAll(yesterday!, []);
    const { order, sent } = await resume(it, yesterday!);
    const [start, end] = [`${day(2)}T00:00:00.000Z`, `${day(1)}T00:00:00.000Z`];
    expect(sent).toEqual({
      dag_run_id: `resumegate__${(await order()).id}`,
      logical_date: start,
      data_interval_start: start,
      data_interval_end: end,
      run_after: end,
    });
    expect(await finish(it, 2)).toEqual(["load", "load"]);
    expect([await yesterday!.verdict(), (await order()).status]).toEqual(["ok/reported", "finished"]);

    const chain = await newChain(server, { mail: daily });
    const mail = { ...daily, graceSeconds: 86_400, stages: [{ name: "run", kind: "save" }], resume: { via: "agent" } };
    await server.ok("PUT", `/jobs/${encodeURIComponent(chain.name("mail"))}`, { body: { ...mail, needs: ["daily"] } });
    const query = { job: "daily", from: day(5), to: day(5), downstream: "true" };
    const plan = await chain.start(await server.ok("GET", "/plans/preview", { query }));
    await expect.poll(() => system.changes().length).toBe(2);
    expect(await chain.ordered()).toEqual([]);
    expect(await finish(it, 3)).toHaveLength(3);
    await chain.carryOut(`mail ${day(5)}`);
    await plan.reaches("done");
    expect(system.changes()).toHaveLength(2);
  },
);

scenario("replies", "a refused, empty or broken reply is a fault, and never means that nothing ran", async (it) => {
  const token = await it.begin(async () => {
    await real.setDags({ nightly: `with DAG("nightly", ${DAILY}):\n  step("load")` });
    await real.ended();
    return real.tokenFor(USERS.viewer);
  });
  const refusal = async (more: object) =>
    (await it.server.api("POST", "/airflow", { body: { name: "Airflow", url: it.system.url, ...more } })).json.detail;
  expect(await refusal({ ...it.settings, password: "wrong" })).toContain("refused the user name or password");
  expect(await refusal({ signIn: "password", username: "a" })).toContain("password");
  await it.system.step("another try", async () => {});
  expect(await refusal({ signIn: "token", token: "forged" })).toContain("refused the token");
  await it.system.step("a third try", async () => {});

  const answering = (path: RegExp, reply: Reply) =>
    it.system.meddle(async (call, forward) => (path.test(call.path) ? reply : forward()));
  const empty = (list: string, total = 0) => ({
    status: 200,
    body: JSON.stringify({ [list]: [], total_entries: total }),
  });
  answering(/\/dagRuns\/[^~]+\/taskInstances/, empty("task_instances"));
  const { id } = await it.add();
  const period = await it.periodWithRun("nightly");
  expect(await period.verdict()).toBe("unknown/reported_unknown");
  it.system.meddle();
  await it.sync();
  expect(await period.verdict()).toBe("ok/reported");

  const faults: [RegExp, Reply, string][] = [
    [/\/dags\?/, empty("dags"), "lists no DAG"],
    [/~\/dagRuns\?/, empty("dag_runs", 3), "was incomplete"],
    [/~\/dagRuns\?/, { status: 200, body: '{"dag_runs":[' }, "not complete JSON"],
    [/~\/dagRuns\?/, { status: 200, body: "{}" }, "not understood"],
    [/~\/taskInstances/, { status: 403, body: '{"detail":"Forbidden"}' }, "no permission"],
    [/nightly\/tasks/, { status: 500, body: "" }, "The DAG nightly could not be read"],
    [/health/, { status: 404, body: "" }, "No API of Airflow 3"],
  ];
  for (const [path, reply, fault] of faults) {
    answering(path, reply);
    expect((await it.sync()).fault).toContain(fault);
  }

  const signIns = () => it.system.calls.filter(({ path }) => path === "/auth/token").length;
  const before = signIns();
  it.system.meddle(async ({ path }, forward) =>
    signIns() === before && path.includes("/dags") ? { status: 401, body: '{"detail":"Token Expired"}' } : forward(),
  );
  expect([(await it.sync()).fault, signIns()]).toEqual([null, before + 1]);

  await it.server.ok("PATCH", `/airflow/${id}`, { body: { signIn: "token", token } });
  expect([(await it.sync()).fault, signIns()]).toEqual([null, before + 1]);
  expect(statesOf(await period.decision())).toEqual(["succeeded"]);
});
