import { expect, onTestFinished, test } from "vitest";
import { processIsAlive } from "@/lib/runner/system/process-group";
import { hermesHome, startSync } from "../support/hermes-home";
import { periodOf, periodsOf, useServer } from "../support/stops";

const server = useServer();

/** A failed attempt whose checklist allows a rerun. */
async function failedJob(standIn: string) {
  const home = hermesHome();
  onTestFinished(home.remove);
  const job = home.job({ standIn, deliver: "local" });
  const stop = periodOf(server, job.name, home.attempt(job, "failed", { error: "Request timed out." }).id);
  const token = await server.jobToken();
  await startSync(server, token, home.path).ended;
  const answer = () => stop.answer({ not_running: "yes", "done:run": "no" });
  await answer();
  return {
    home,
    job,
    stop,
    answer,
    resume: () => stop.post("/resumes", { fromStage: "run" }),
    order: async () => (await stop.decision()).orders.at(-1),
    watch(...flags: string[]) {
      const watcher = startSync(server, token, home.path, ["--watch", "--every", "0.2", ...flags]);
      onTestFinished(async () => void (await watcher.stop()));
      return watcher;
    },
  };
}

test("two watchers make one call, and the new attempt completes the stopped period", async () => {
  const { home, job, stop, resume, order, watch } = await failedJob("completed");
  home.write("active_profile", "another");
  const watchers = [watch(), watch()];
  await expect.poll(() => watchers.every(({ said }) => said().includes("Watching"))).toBe(true);
  expect((await server.ok("GET", stop.jobPath)).agent.online).toBe(true);
  await resume();
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect((await order()).status).toBe("finished");
  expect(home.calls()).toEqual([{ args: ["-p", "default", "cron", "run", job.id], pid: expect.any(Number) }]);
  expect(await periodsOf(server, job.name)).toHaveLength(1);
});

test("a double click makes one call, and exit 0 without an attempt ends the order unknown", async () => {
  const { home, job, stop, resume, order, watch } = await failedJob("nothing");
  expect((await Promise.all([resume(), resume()])).map(({ status }) => status).sort()).toEqual([201, 409]);
  watch();
  await expect
    .poll(order)
    .toMatchObject({ status: "unknown", endNote: expect.stringMatching(/exit 0.*already being fired/) });

  // The schedule's own next run is no answer to the call.
  const next = home.attempt(job, "completed", { at: Date.now(), scheduled_instant: new Date().toISOString() });
  await expect
    .poll(() => periodsOf(server, job.name))
    .toMatchObject([{ state: "unknown" }, { period: next.id, state: "ok" }]);
  expect([(await stop.decision()).orders.length, home.calls().length]).toEqual([1, 1]);
});

test("exit 0 with a failed attempt is no success", async () => {
  const { stop, resume, order, watch } = await failedJob("failed");
  await resume();
  watch();
  await expect.poll(order).toMatchObject({ status: "finished" });
  expect(await stop.verdict()).toBe("unknown/partial_write");
});

test("a call that times out is neither killed nor repeated, and its late attempt still counts", async () => {
  const { home, stop, resume, order, watch } = await failedJob("slow start");
  await server.ok("PUT", stop.jobPath, { body: { silenceSeconds: 2 }, token: await server.jobToken() });
  await resume();
  watch();
  await expect.poll(order).toMatchObject({ status: "unknown" });
  await expect.poll(() => home.calls().map(({ pid }) => processIsAlive(pid))).toEqual([true]);
  await server.ok("PUT", stop.jobPath, { body: { silenceSeconds: 600 }, token: await server.jobToken() });
  home.write("go", "");
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect(home.calls()).toHaveLength(1);
});

test("the run outlives a restart of the watcher and of the server, and is not called again", async () => {
  const { home, stop, resume, watch } = await failedJob("slow run");
  await resume();
  const first = watch();
  await expect.poll(stop.verdict).toBe("resuming/started");
  await first.stop();
  await server.restart();
  const second = watch();
  await expect.poll(second.said).toContain("Watching");
  home.write("go", "");
  await expect.poll(stop.verdict).toBe("ok/reported");
  expect(home.calls()).toHaveLength(1);
});

test("nothing is called while a process of the job lives, or once it is paused", async () => {
  const { home, job, answer, resume, order, watch } = await failedJob("completed");
  const error = "Owner process is still alive but the claim outlived its bound.";
  home.attempt(job, "unknown", { at: Date.now(), pid: process.pid, error });
  await resume();
  const watcher = watch();
  await expect.poll(order).toMatchObject({ status: "cancelled", endNote: expect.stringContaining("still alive") });
  await watcher.stop();

  await answer();
  expect((await resume()).status).toBe(201);
  job.state = "paused";
  home.saveJobs();
  watch();
  await expect.poll(order).toMatchObject({ status: "cancelled", endCause: "job_paused" });
  expect(home.calls()).toEqual([]);
});

test("without the hermes command the order is declined, with the cause", async () => {
  const { home, resume, order, watch } = await failedJob("completed");
  await resume();
  watch("--command", `${home.path}/no-hermes`);
  await expect
    .poll(order)
    .toMatchObject({ status: "cancelled", endNote: expect.stringContaining("could not be started") });
});
