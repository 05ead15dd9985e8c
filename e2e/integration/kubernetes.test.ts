import { expect, test } from "vitest";
import { newChain } from "../support/chain";
import { until } from "../support/control-plane";
import { exited, hourlyAt, minutesAgo, running, waiting, type Namespace } from "../support/kubernetes-namespace";
import { newScenario, useControlPlane } from "../support/kubernetes-scenario";

const plane = useControlPlane();

const HOUR = 3_600_000;
const ONCE = { job: { backoffLimit: 0 } };
const EXITED_1 = "failed The container main exited with code 1 (Error).";

async function failedJob(k: Namespace, name: string, slot: number, shape: object = ONCE) {
  await k.add(name, hourlyAt(slot), shape);
  const job = await k.fire(name);
  return { job, pod: await k.runJob(job, 1, "connecting\nAuthorization: Bearer abcdef0123456789abcdef\ntimed out\n") };
}

test("each start of a Pod's containers is a run, and nothing is resumed while Kubernetes will retry", async () => {
  const { cluster, server, at } = await newScenario("attempts", plane);
  const first = await cluster.step("each Job has begun", async (k) => {
    const slot = minutesAgo(1);
    const schedule = hourlyAt(slot);
    await k.add("retried", schedule);
    await k.add("restarted", schedule, { job: { backoffLimit: 2 }, pod: { restartPolicy: "OnFailure" } });
    await k.add("shards", schedule, {
      job: { completionMode: "Indexed", completions: 2, parallelism: 2, backoffLimit: 0 },
    });
    await k.add("parallel", schedule, { job: { completions: 2, parallelism: 2 } });
    await k.add("no-image", schedule, ONCE);
    await k.add("deadline", schedule);
    const jobs: Record<string, string> = {};
    for (const name of ["retried", "restarted", "shards", "parallel", "no-image", "deadline"])
      jobs[name] = await k.fire(name);
    const pods: Record<string, string> = {};
    for (const name of ["restarted", "no-image", "deadline"]) pods[name] = await k.nextPod(jobs[name]!);
    await k.report(pods.restarted!, "Running", {
      state: running(),
      lastState: exited(137, "OOMKilled"),
      restartCount: 1,
    });
    k.logs.set(`${pods.restarted}/main/previous`, "allocating\n");
    await k.report(pods["no-image"]!, "Pending", { state: waiting("ImagePullBackOff", "No such image") });
    await k.report(pods.deadline!, "Running", { state: running() });
    await k.runPod(jobs.shards!, 0);
    await k.runPod(jobs.parallel!, 0);
    await k.runPod(jobs.retried!, 1);
    return { slot, jobs, pods };
  });
  const { slot, jobs, pods } = first;
  const sync = await cluster.addTo(server);
  await sync();
  const [retried, restarted, noImage] = [at("retried", slot), at("restarted", slot), at("no-image", slot)];
  expect(await retried.runs()).toEqual([EXITED_1]);
  expect(await retried.blockers()).toContain("retry_pending");
  expect((await retried.post("/resumes", { fromStage: "run" })).status).toBe(409);
  expect(await restarted.runs()).toEqual(["failed The container main exited with code 137 (OOMKilled).", "running"]);
  const { parts } = await server.ok("POST", "/source-output", {
    body: { ...restarted.key, runId: `${jobs.restarted}/1` },
  });
  expect(parts).toEqual([{ name: `${pods.restarted}/main`, text: expect.stringContaining("allocating") }]);
  expect(await at("shards", slot).runs()).toEqual(["running"]);
  expect(await noImage.verdict()).toBe("running/running");

  await cluster.step("all but one have ended", async (k) => {
    await k.runPod(jobs.retried!, 2);
    const again = { state: running(), lastState: exited(1), restartCount: 2 };
    await k.report(pods.restarted!, "Running", again);
    await k.finishDeleting(pods.restarted!, { ...again, state: exited(137) });
    await k.kubectl("patch", "job", jobs.deadline!, "-p", '{"spec":{"activeDeadlineSeconds":1}}');
    await k.finishDeleting(pods.deadline!, { state: exited(143) });
    await k.runJob(jobs.shards!, 1);
    await k.runJob(jobs.parallel!, 0);
    await k.runJob(jobs.retried!, 0);
    await k.ended(jobs.restarted!);
    await k.ended(jobs.deadline!);
  });
  await cluster.clock.skip(290);
  await sync();
  await cluster.clock.skip(20);
  await sync();
  expect(await retried.runs()).toEqual([EXITED_1, EXITED_1.replace("1", "2"), "succeeded"]);
  expect(await retried.verdict()).toBe("unknown/possible_duplicate");
  expect(await restarted.runs()).toEqual([
    expect.stringContaining("OOMKilled"),
    expect.stringMatching(/^failed.*BackoffLimitExceeded/),
  ]);
  expect(await restarted.blockers()).toEqual([]);
  expect(await at("deadline", slot).runs()).toEqual([expect.stringMatching(/^failed.*DeadlineExceeded/)]);
  expect(await at("parallel", slot).verdict()).toBe("ok/reported");
  // One shard has done its part, so "nothing was written" opens no gate.
  expect((await at("shards", slot).clear()).gate).toMatchObject({ action: "hand_off" });
  expect(await noImage.runs()).toEqual([
    expect.stringMatching(/^failed Nothing has started.*ImagePullBackOff: No such image/),
  ]);
  expect((await noImage.decision()).state).toBe("stopped_at_input");
  expect(await noImage.blockers()).toContain("retry_pending");

  await cluster.step("the image has come", async (k) => {
    await k.report(pods["no-image"]!, "Succeeded", { state: exited(0) });
    await k.ended(jobs["no-image"]!);
  });
  await sync();
  expect(await noImage.verdict()).toBe("ok/reported");
  expect(cluster.changes()).toEqual([]);
});

test("a start that did not come is explained, and a Job that was removed is never a missed start", async () => {
  const { cluster, server, at, created } = await newScenario("missed", plane, { secondsBefore: 20 * 60 });
  const NAMES = ["late", "busy", "suspended", "paused-later", "tidy", "lost", "renewed"];
  const { early, slot } = await cluster.step("the CronJobs are there", async (k) => {
    const [early, slot] = [minutesAgo(15), minutesAgo(8)];
    const specs: Record<string, object> = {
      late: { startingDeadlineSeconds: 60 },
      suspended: { suspend: true },
      tidy: { successfulJobsHistoryLimit: 0 },
      lost: { failedJobsHistoryLimit: 0 },
      busy: { concurrencyPolicy: "Forbid", schedule: hourlyAt(early, slot) },
    };
    for (const name of NAMES) await k.add(name, hourlyAt(slot), { ...ONCE, spec: specs[name] });
    return { early, slot };
  });
  const sync = await cluster.addTo(server);
  await sync();
  const confirmed = at("paused-later", slot);
  await server.ok("POST", `${confirmed.jobPath}/confirm`, { body: {} });
  await cluster.step("one is suspended", (k) => k.change("paused-later", { suspend: true }).then(() => {}));
  await sync();

  await cluster.clock.skip(20 * 60);
  const { busy, renewed } = await cluster.step("their time has passed", async (k) => {
    await k.backdate("late", slot);
    await k.change("busy", { schedule: hourlyAt(early) });
    const busy = await k.fire("busy");
    await k.report(await k.nextPod(busy), "Running", { state: running() });
    await k.change("busy", { schedule: hourlyAt(early, slot) });
    // After a change of schedule, the controller looks again only at the next change of any kind.
    await k.kubectl("annotate", "cronjob", "busy", "touched=yes");
    await k.declined("busy", "JobAlreadyActive");
    await k.runJob(await k.fire("tidy"), 0);
    await k.runJob(await k.fire("lost"), 1);
    const renewed = await k.fire("renewed");
    await k.report(await k.nextPod(renewed), "Running", { state: running() });
    await until("only two Jobs", async () => (await k.jobs()).length === 2);
    return { busy, renewed };
  });
  await sync();
  const why = async (name: string) => [
    await at(name, slot).verdict(),
    (await sync.about(`missed/${name}`)).notStarting?.text,
  ];
  expect(await why("late")).toEqual(["not_started/no_start", expect.stringContaining("startingDeadlineSeconds (60)")]);
  expect(await why("busy")).toEqual([
    "not_started/no_start",
    `concurrencyPolicy is Forbid, and the Job ${busy} had not ended.`,
  ]);
  expect(await why("suspended")).toEqual(["paused/paused", "The CronJob is suspended."]);
  // Once a person has confirmed a job, only a person can pause it here.
  expect(await why("paused-later")).toEqual(["not_started/no_start", "The CronJob is suspended."]);
  // Kubernetes would start these two by itself later, however late.
  expect(await at("busy", slot).blockers()).toEqual(["retry_pending"]);
  expect(await confirmed.blockers()).toEqual(["not_offered"]);
  expect(await at("busy", early).verdict()).toBe("running/running");
  expect(await at("tidy", slot).verdict()).toBe("ok/reported");
  expect(await at("lost", slot).runs()).toEqual([expect.stringMatching(/^unknown Kubernetes may have run a Job/)]);

  const order = await at("late", slot).resume();
  const { metadata } = await created(1);
  await cluster.step("the missed start has run, and a CronJob is made again", async (k) => {
    await k.runJob(metadata.name, 0);
    await k.kubectl("delete", "cronjob", "renewed");
    await until("its Job gone", async () => !(await k.job(renewed)));
    await k.add("renewed", hourlyAt(slot), ONCE);
  });
  await sync();
  expect(await at("late", slot).verdict()).toBe("ok/reported");
  expect(await order.read()).toMatchObject({ status: "finished", runId: `${metadata.name}/1` });
  expect(await at("renewed", slot).runs()).toEqual(["unknown The Job was removed before its end was seen."]);
  const { items } = await server.ok("GET", "/jobs");
  expect(items.map(({ name }: any) => name).sort()).toEqual(NAMES.map((name) => `missed/${name}`).sort());
});

test("a resume creates one Job that runs once, and only with the right to and nothing in its way", async () => {
  const { cluster, server, at, created } = await newScenario("resume", plane, { mayResume: false });
  const { slot, job } = await cluster.step("three Jobs have failed", async (k) => {
    const slot = minutesAgo(1);
    await failedJob(k, "rerun", slot);
    await failedJob(k, "single", slot, { ...ONCE, spec: { concurrencyPolicy: "Forbid" } });
    const policy = { rules: [{ action: "FailJob", onExitCodes: { operator: "In", values: [1] } }] };
    const containers = [{ name: "main", image: "report", env: [{ name: "RESUMEGATE_PERIOD", value: "today" }] }];
    return {
      slot,
      ...(await failedJob(k, "report", slot, { job: { podFailurePolicy: policy }, pod: { containers } })),
    };
  });
  const sync = await cluster.addTo(server);
  await sync();
  const report = at("report", slot);
  expect(await report.verdict()).toBe("unknown/partial_write");
  expect(await report.blockers()).toEqual(["not_offered"]);
  const [lines] = (await server.ok("POST", "/source-output", { body: report.key })).parts;
  expect(lines.text).toMatch(/connecting[^]*timed out/);
  expect(lines.text).not.toContain("abcdef0123456789");

  await cluster.step("resumes are allowed", (k) => k.allowResumes());
  await sync();
  const order = await report.resume();
  const { metadata } = await created(1);
  expect(metadata.name).toBe(`report-${order.id}`);
  const after = await cluster.step("the resume has failed too", async (k) => {
    await k.runJob(metadata.name, 3);
    const pods = await k.pods(metadata.name);
    return { pods: pods.map(({ spec }) => spec.containers[0].env), hasOriginal: !!(await k.job(job)) };
  });
  const env = [
    { name: "RESUMEGATE_PERIOD", value: report.key.period },
    { name: "RESUMEGATE_ORDER_ID", value: order.id },
  ];
  expect(after).toMatchObject({ pods: [env], hasOriginal: true });
  await sync();
  expect(await report.runs()).toEqual([EXITED_1, EXITED_1.replace("1", "3")]);
  expect(await order.read()).toMatchObject({ status: "finished" });

  // The readings are held back, so that only the look just before the call can see what people have done.
  const [rerun, single] = [at("rerun", slot), at("single", slot)];
  cluster.meddle(async ({ path }, forward) => (/cronjobs\?limit/.test(path) ? "never" : forward()));
  await cluster.step("people have made Jobs by hand", async (k) => {
    await k.kubectl("create", "job", "--from=cronjob/rerun", "again");
    await k.runJob("again", 0);
    await k.kubectl("create", "job", "--from=cronjob/single", "other-day");
    await k.kubectl("annotate", "job", "other-day", "resumegate/period=2026-01-01");
    await k.nextPod("other-day");
  });
  for (const [stop, cause] of [
    [rerun, "The Job again is running or has just run"],
    [single, "concurrencyPolicy is Forbid"],
  ] as const) {
    const { read } = await stop.resume();
    await expect.poll(read).toMatchObject({ status: "cancelled", endNote: expect.stringContaining(cause) });
  }
  cluster.meddle();
  await server.kill();
  await cluster.clock.skip(20);
  await server.restart();
  await sync();
  expect(await rerun.runs()).toEqual([EXITED_1, "succeeded"]);
  expect(cluster.changes()).toHaveLength(1);

  await cluster.clock.skip(HOUR / 1000);
  await sync();
  expect((await report.decision()).checklist.map(({ item }: any) => item)).toContain("same_work");
});

test("a resume makes one Job when its call times out, and when the server is killed during it", async () => {
  const { cluster, server, at, created } = await newScenario("cut-off", plane);
  const slot = await cluster.step("three Jobs have failed", async (k) => {
    const slot = minutesAgo(1);
    for (const name of ["slow", "killed", "unsent"]) await failedJob(k, name, slot);
    return slot;
  });
  const sync = await cluster.addTo(server, { timeoutSeconds: 1 });
  await sync();
  const isCreate = ({ method, path }: { method: string; path: string }) => method === "POST" && path.endsWith("/jobs");
  const restart = async () => {
    cluster.meddle();
    await cluster.clock.skip(20);
    await server.restart();
    await sync();
  };

  cluster.meddle((call, forward) => forward().then((reply) => (isCreate(call) ? "never" : reply)));
  const slow = await at("slow", slot).resume();
  await expect.poll(slow.read).toMatchObject({ status: "unknown", endCause: "call_unanswered" });
  expect((await at("slow", slot).decision()).state).toBe("unknown");
  const first = await created(1);
  await cluster.step("the slow one has run", (k) => k.runJob(first.metadata.name, 0));
  await sync();
  expect([await at("slow", slot).verdict(), (await slow.read()).status]).toEqual(["ok/reported", "finished"]);

  await server.ok("PATCH", `/kubernetes/${sync.id}`, { body: { timeoutSeconds: 120 } });
  let isStored = false;
  cluster.meddle((call, forward) => forward().then((reply) => (isCreate(call) ? ((isStored = true), "never") : reply)));
  const killed = await at("killed", slot).resume();
  await expect.poll(() => isStored).toBe(true);
  await server.kill();
  const second = await created(2);
  await cluster.step("the other has run", (k) => k.runJob(second.metadata.name, 0));
  await restart();
  expect([await at("killed", slot).verdict(), (await killed.read()).status]).toEqual(["ok/reported", "finished"]);

  cluster.meddle(async (call, forward) => (isCreate(call) ? "never" : forward()));
  const unsent = await at("unsent", slot).resume();
  await created(3);
  await server.kill();
  await restart();
  await cluster.clock.skip(601);
  await sync();
  await expect.poll(unsent.read).toMatchObject({ status: "unknown", runId: null });

  const made = await cluster.step("the Jobs are counted", async (k) =>
    (await k.jobs()).map(({ metadata }) => metadata.name),
  );
  expect(made.filter((name) => !/-\d{8}$/.test(name))).toEqual([`killed-${killed.id}`, `slow-${slow.id}`]);
  expect(cluster.changes()).toHaveLength(3);
});

test("a plan runs a CronJob's periods, and then those of a job on a host that needs it", async () => {
  const { cluster, server, at, created } = await newScenario("plan", plane);
  const slot = await cluster.step("a Job has run", async (k) => {
    const slot = minutesAgo(1);
    await k.add("export", hourlyAt(slot), ONCE);
    await k.runJob(await k.fire("export"), 0);
    return slot;
  });
  const sync = await cluster.addTo(server);
  await sync();
  const [older, old] = [at("export", slot - 2 * HOUR), at("export", slot - HOUR)];
  const chain = await newChain(server, { load: {} });
  const load = {
    schedule: (await old.job()).schedule,
    stages: [{ name: "run", kind: "save" }],
    resume: { via: "agent" },
  };
  await server.ok("PUT", chain.at("load", "").jobPath, { body: { ...load, needs: [old.key.job] } });
  const query = { job: old.key.job, from: older.key.period, to: old.key.period, downstream: "true" };
  const plan = await chain.start(await server.ok("GET", "/plans/preview", { query }));

  for (const [done, { key, verdict }] of [older, old].entries()) {
    const { metadata } = await created(done + 1);
    expect(metadata.annotations["resumegate/period"]).toBe(key.period);
    expect(await chain.ordered()).toEqual([]);
    await cluster.step(`period ${done + 1} has run`, (k) => k.runJob(metadata.name, 0));
    // No sync of the test's own, which would wait behind the plan's next request.
    await expect.poll(verdict).toBe("ok/reported");
    await chain.carryOut(`load ${key.period}`);
  }
  await plan.reaches("done");
  expect(cluster.changes()).toHaveLength(2);
});
