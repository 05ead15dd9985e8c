import { expect, test } from "vitest";
import { translator } from "@/lib/i18n/translator";
import { wordItem } from "@/lib/protocol/questions";
import { newChain } from "../support/chain";
import { refusal } from "../support/github/endpoints";
import { answerAll, resume, useGithub } from "../support/github/source";
import { TOKEN } from "../support/github/stand-in";
import { DIAMOND, STARTABLE, workflowWith } from "../support/github/workflows";
import { periodOf } from "../support/stops";

const { server, clock, goTo, watch } = useGithub();

const INVOICES_FAIL = { "Send invoices": "failure" };
const EACH_ONCE = ["Extract sales", "Post to the ledger", "Send invoices", "report"];
const RERUN_FAILED = "runs/ID/rerun-failed-jobs";

type Stop = ReturnType<typeof periodOf>;
const lastOrder = async (stop: Stop) => (await stop.decision()).orders.at(-1);
const blockersOf = (gate: any) => gate.blockers.map(({ code }: any) => code);

test("a diamond that fails in one branch is resumed, and each job's work is done once", async () => {
  const { github, night, jobPath } = await watch(DIAMOND);
  expect(await server.ok("GET", jobPath)).toMatchObject({
    schedule: { cron: "17 3 * * *", timeZone: "UTC" },
    stages: [{ name: "extract", kind: "save" }, {}, { needs: ["extract"] }, { needs: ["ledger", "invoices"] }],
  });
  const stop = await night(INVOICES_FAIL);
  expect(await stop.verdict()).toBe("unknown/partial_write");
  expect((await stop.decision()).runs[0].reason).toBe('The job "Send invoices" failed at the step "Do the work".');

  const gate = await answerAll(stop, ["extract", "ledger"]);
  expect(gate).toMatchObject({ action: "resume", run: ["invoices", "report"] });
  await Promise.all([1, 2].map(() => stop.post("/resumes", { fromStage: "invoices" })));
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect((await stop.decision()).orders).toMatchObject([{ status: "finished", runId: `${stop.run.id}.2` }]);
  expect(github.calls()).toEqual([RERUN_FAILED]);
  expect(github.effects).toEqual(EACH_ONCE);
  expect(server.output()).not.toContain(TOKEN);
});

test("where more has to run than the failed jobs, the rerun that runs exactly that is used, or none", async () => {
  const { github, night } = await watch(DIAMOND);
  // The failed job has in fact sent them. GitHub cannot run only what comes after it.
  const sent = await night(INVOICES_FAIL);
  expect(blockersOf(await answerAll(sent, ["extract", "ledger", "invoices"]))).toEqual(["not_offered"]);
  expect((await sent.post("/resumes", { fromStage: "report" })).json.code).toBe("gate_closed");

  const empty = await night(INVOICES_FAIL);
  expect(await resume(empty)).toEqual(["extract", "ledger", "invoices", "report"]);
  await expect.poll(empty.verdict).toBe("ok/reported");
  expect(github.calls()).toEqual(["jobs/ID/rerun"]);
});

test("the legs of a matrix and the called jobs that succeeded are not repeated", async () => {
  const file = workflowWith({
    bill: "name: 'Bill ${{ matrix.region }}', strategy: { matrix: { region: [eu, us, jp] } }",
    sync: "uses: ./.github/workflows/sync.yml",
    optional: "if: false",
    close: "needs: [bill, sync], strategy: { matrix: { book: [main, tax] } }",
  });
  const { github, night } = await watch(file, ({ push }, repository) =>
    push(repository, "sync.yml", workflowWith({ crm: "", erp: "" }, "on: workflow_call")),
  );
  const stop = await night({ "Bill us": "failure", "Bill jp": "cancelled", "sync / erp": "timed_out" });
  expect((await stop.decision()).runs[0].reason).toMatch(
    /Part of bill succeeded: Bill eu\..*keep its results.*the rest: Bill us, Bill jp\..*the rest: sync \/ erp/,
  );
  // Advice to remove a half-written result would lose the legs that succeeded.
  const decision = await stop.decision();
  expect(decision.partlyKept).toEqual(["bill", "sync"]);
  expect(wordItem(translator("en"), decision, [], "done:bill").trap).toContain("Leave the results");
  expect(await resume(stop)).toEqual(["bill", "sync", "close"]);
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect(github.effects.toSorted()).toEqual([
    "Bill eu",
    "Bill jp",
    "Bill us",
    "close (main)",
    "close (tax)",
    "sync / crm",
    "sync / erp",
  ]);
});

test("a job that ran after the failure runs again only if a lead allows it, or it is known to write nothing", async () => {
  const jobs = { load: "", tidy: "needs: load, if: always()", alarm: "needs: load, if: failure()" };
  const { github, night, jobPath } = await watch(workflowWith(jobs));
  const first = await night({ load: "failure" });
  expect(await answerAll(first, ["tidy", "alarm"])).toMatchObject({ action: "hand_off" });
  for (const stage of ["tidy", "alarm"]) await first.post("/repeats", { stage });
  expect(await resume(first)).toEqual(["load", "tidy", "alarm"]);
  await expect.poll(first.verdict).toBe("ok/reported");
  expect(github.effects).toEqual(["tidy", "alarm", "load", "tidy"]);

  const { stages, schedule, graceSeconds, resume: way } = await server.ok("GET", jobPath);
  const harmless = stages.map((stage: any) => (stage.name === "load" ? stage : { ...stage, kind: "compute" }));
  await server.ok("PUT", jobPath, { body: { stages: harmless, schedule, graceSeconds, resume: way } });
  const second = await night({ load: "failure" });
  expect(await resume(second)).toEqual(["load", "tidy", "alarm"]);
  await expect.poll(second.verdict).toBe("ok/reported");
});

test("a run is rerun by the file at its own commit, whatever the file says by now", async () => {
  const { github, repository, workflow, sync, today } = await watch(DIAMOND);
  await goTo("03:40");
  github.broken.set("Send invoices", "failure");
  github.start(workflow);
  github.broken.clear();
  github.push(repository, "nightly.yml", DIAMOND.replace("Send invoices", "Mail invoices"));
  await sync();
  expect(await resume(today(), ["extract", "ledger"])).toEqual(["invoices", "report"]);
  await expect.poll(today().verdict).toBe("ok/reported");
  expect(github.effects).toEqual(EACH_ONCE);
});

test("a job that the file has gained is shown as part of the resume, while the change still waits for a person", async () => {
  const { github, repository, night, jobPath } = await watch(DIAMOND);
  github.push(repository, "nightly.yml", `${DIAMOND}  archive:\n    needs: report\n`);
  const stop = await night(INVOICES_FAIL);
  expect((await server.ok("GET", jobPath)).stages).toHaveLength(4);
  expect(await resume(stop, ["extract", "ledger"])).toEqual(["invoices", "report", "archive"]);
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect(github.effects).toEqual([...EACH_ONCE, "archive"]);
});

test("a call that times out or gets a 502 is unknown and is not sent again", async () => {
  const { github, night, sync } = await watch(DIAMOND, undefined, { timeoutSeconds: 1 });
  for (const answer of ["hang", refusal(502, "Bad Gateway")] as const) {
    const stop = await night(INVOICES_FAIL);
    github.meddle((request) => (request.startsWith("POST") ? answer : undefined));
    await resume(stop, ["extract", "ledger"]);
    await expect.poll(() => lastOrder(stop)).toMatchObject({ status: "unknown", endCause: "call_unanswered" });
    await sync();
    expect(await stop.verdict()).toBe("unknown/silent");

    // GitHub had taken it after all.
    github.attempt(stop.run, "resumegate", ({ conclusion }) => conclusion === "failure");
    await sync();
    expect(await stop.verdict()).toBe("ok/reported");
  }
  expect(github.calls()).toEqual([RERUN_FAILED, RERUN_FAILED]);
  expect(github.effects).toEqual([...EACH_ONCE, ...EACH_ONCE]);
});

test("a server that is killed during the call does not call again, and finds the rerun", async () => {
  const { github, night } = await watch(DIAMOND);
  const stop = await night(INVOICES_FAIL);
  github.meddle((request, usual) => (request.startsWith("POST") ? (usual(), "hang") : undefined));
  await resume(stop, ["extract", "ledger"]);
  await expect.poll(github.calls).toEqual([RERUN_FAILED]);
  await server.kill();
  await clock.skip(60);
  await server.restart();
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect(github.calls()).toEqual([RERUN_FAILED]);
  expect(github.effects).toEqual(EACH_ONCE);
});

test("nothing is sent where GitHub is no longer as the person saw it", async () => {
  const { github, workflow, night } = await watch(DIAMOND);
  const changes: [string, (stop: Awaited<ReturnType<typeof night>>) => unknown][] = [
    ["Someone has rerun this run in GitHub already.", ({ run }) => github.attempt(run, "maintainer")],
    ["has just been started in GitHub", () => github.start(workflow, { event: "workflow_dispatch" })],
    ["GitHub no longer has this run.", ({ run }) => github.runs.splice(github.runs.indexOf(run), 1)],
    ["Enable it there first.", () => (workflow.state = "disabled_manually")],
  ];
  for (const [cause, change] of changes) {
    const stop = await night(INVOICES_FAIL);
    await answerAll(stop, ["extract", "ledger"]);
    github.hold();
    change(stop);
    await stop.post("/resumes", { fromStage: "invoices" });
    await expect
      .poll(() => lastOrder(stop))
      .toMatchObject({ status: "cancelled", endNote: expect.stringContaining(cause) });
    github.release();
  }
  expect(github.calls()).toEqual([]);
});

test("a token that may only read is refused at once, and a run that is too old is not offered", async () => {
  const { github, night, sync } = await watch(DIAMOND);
  const stop = await night(INVOICES_FAIL);
  const denied = refusal(403, "Resource not accessible by personal access token");
  github.meddle((request) => (request.startsWith("POST") ? denied : undefined));
  await resume(stop, ["extract", "ledger"]);
  await expect
    .poll(() => lastOrder(stop))
    .toMatchObject({ status: "cancelled", endNote: expect.stringContaining("403: Resource not accessible") });

  await clock.skip(30 * 86_400);
  await sync();
  expect(blockersOf(await answerAll(stop, ["extract", "ledger"]))).toEqual(["not_offered"]);
});

test("a rerun that someone made in GitHub joins its period, and is no plain success", async () => {
  const { github, night, sync } = await watch(DIAMOND);
  const failed = await night(INVOICES_FAIL);
  github.hold();
  github.attempt(failed.run, "maintainer", ({ conclusion }) => conclusion === "failure");
  await sync();
  expect(await failed.verdict()).toBe("running/running");
  github.release();
  await sync();
  expect(await failed.verdict()).toBe("unknown/possible_duplicate");

  const done = await night();
  github.attempt(done.run, "maintainer");
  await sync();
  expect(await done.verdict()).toBe("unknown/duplicate");
});

test("a missed start is run only where the workflow can show the request in its run's title", async () => {
  const plain = await watch(DIAMOND);
  await goTo("07:30");
  await plain.sync();
  expect(await plain.today().verdict()).toBe("not_started/no_start");
  expect(blockersOf(await answerAll(plain.today()))).toEqual(["not_offered"]);

  const { github, workflow, sync, today } = await watch(workflowWith({ load: "", send: "needs: load" }, STARTABLE));
  await goTo("07:30");
  await sync();
  await resume(today());
  await expect.poll(today().verdict).toBe("ok/reported");
  const { id, period } = await lastOrder(today());
  expect(github.runs).toMatchObject([{ inputs: { resumegate_request: id, resumegate_period: period } }]);

  // The scheduled run comes after all.
  github.start(workflow);
  await sync();
  expect(await today().verdict()).toBe("unknown/duplicate");
});

test("a job on a host waits for a workflow, and one plan recovers both", async () => {
  const { github, job, night, sync, today } = await watch(workflowWith({ load: "", send: "needs: load" }, STARTABLE));
  const chain = await newChain(server, { report: {} });
  const report = { schedule: { cron: "17 3 * * *", timeZone: "UTC" }, resume: { via: "agent" }, needs: [job] };
  await server.ok("PUT", chain.at("report", "").jobPath, {
    body: { ...report, stages: [{ name: "run", kind: "save" }] },
  });
  const { key } = await night({ load: "failure" });
  await expect.poll(chain.at("report", key.period).verdict).toBe("not_started/upstream_stopped");
  expect(await chain.lease("report", key.period)).toMatchObject({ granted: false });

  const preview = (from: string, downstream: string) =>
    server.ok("GET", "/plans/preview", { query: { job, from, downstream } });
  await answerAll(today());
  const plan = await chain.start(await preview(key.period, "true"));
  await chain.carryOut(`report ${key.period}`);
  await plan.reaches("done");
  expect(github.effects).toEqual(["load", "send"]);

  // A plan starts a period that has no run, but not while GitHub's own run may still come.
  await goTo("03:30");
  await sync();
  const early = await chain.start(await preview(today().key.period, "false"));
  await early.reaches("stopped");
  expect((await lastOrder(today())).endNote).toContain("GitHub may still start this run itself");
  await goTo("07:30");
  await sync();
  expect((await early.carryOn()).status).toBe(200);
  await early.reaches("done");
  expect(github.calls()).toEqual([RERUN_FAILED, "workflows/ID/dispatches"]);
});
