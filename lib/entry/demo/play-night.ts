import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Behaviour } from "@/examples/daily-report/chat/routes.mjs";
import type { Chat } from "@/examples/daily-report/chat/server.mjs";
import { makeFolders } from "@/examples/daily-report/folders.mjs";
import { reportFile } from "@/examples/daily-report/places.mjs";
import { writeSales } from "@/examples/daily-report/sales.mjs";
import { examples } from "@/lib/i18n/en/examples";
import { jobPath } from "@/lib/protocol/links";
import type { Page, PeriodRow, DecisionView } from "@/lib/protocol/periods";
import { isStopped } from "@/lib/rules/decision/types";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { runJob } from "@/lib/runner/runs/run-job";
import type { ServerClient } from "@/lib/runner/server/server-client";
import { pause } from "@/lib/runner/system/pause";
import { MISSED_DAYS, type Night } from "./demo-jobs";
import { SHORT_NOTIFY_TIMEOUT, withEnv } from "./example-host";

const LOOK_EVERY_MS = 50;
const PATIENCE_MS = 60_000;

export interface Scene {
  admin: ServerClient;
  host: Host;
  chat: Chat;
  folder: string;
}

/** Defines the job as a person, which confirms it. Gives the period that it is to work on now. */
export async function defineJob({ admin }: Scene, job: HostJob): Promise<string> {
  await admin.callOnce("PUT", jobPath(job.name), { body: job.definition });
  return (await admin.callOnce<{ period: string }>("GET", `${jobPath(job.name)}/current-period`)).period;
}

/** Defines the job, and makes its night happen. No record of it is made up. */
export async function playNight(scene: Scene, job: HostJob, night: Night): Promise<unknown> {
  const { admin, host, chat, folder } = scene;
  const period = await defineJob(scene, job);

  const deliverInput = (): string => writeSales(folder, job.name, period);
  const timeOut = (behaviour: Behaviour): Promise<unknown> => {
    chat.behave(job.name, behaviour);
    return runJob(withEnv(host, SHORT_NOTIFY_TIMEOUT), job, { period });
  };

  // Its mail server has been told when to hang up.
  if (night === "mailer_cut_off") return runJob(host, job, { period });
  if (night === "routine") return undefined;
  if (night === "too_quick") {
    const body = { durationSeconds: { min: 6 * 60, max: 3600 } };
    await runJob(host, job, { period });
    return admin.callOnce("PUT", `${jobPath(job.name)}/expected-ranges`, { body });
  }
  if (night === "one_branch_failed")
    return whileOrdersAreRefused(path.join(folder, job.name), () => runJob(host, job, { period }));
  if (night === "missed_days") return waitForWatcher(scene, job, MISSED_DAYS);

  makeFolders(folder, job.name);
  if (night !== "input_late") deliverInput();
  switch (night) {
    case "message_lost":
      return timeOut({ nextSend: "timeout_before" });
    case "message_arrived":
      return timeOut({ nextSend: "timeout_after" });
    case "history_unreadable":
      return timeOut({ nextSend: "timeout_after", historyReadable: false });
    case "input_late":
      return runJob(host, job, { period }).then(deliverInput);
    case "killed_while_saving":
      return killWhileSaving(scene, job, period);
    case "never_started":
      return waitForWatcher(scene, job, 1);
    case "healthy":
      return runJob(host, job, { period });
    case "paused":
      return admin.callOnce("POST", `${jobPath(job.name)}/pause`, { body: { reason: examples.campaignOver } });
  }
}

/** Lets the password for the orders expire in a warehouse's folder, and renews it after the work. */
export async function whileOrdersAreRefused(folder: string, work: () => Promise<unknown>): Promise<void> {
  const expired = path.join(folder, "orders.expired");
  mkdirSync(folder, { recursive: true });
  writeFileSync(expired, "");
  await work();
  rmSync(expired);
}

async function killWhileSaving({ host, folder }: Scene, job: HostJob, period: string): Promise<void> {
  const shutdown = new AbortController();
  const file = reportFile(folder, job.name, period, 1);
  const watch = setInterval(() => {
    if (host.signal.aborted || statSync(file, { throwIfNoEntry: false })?.size) shutdown.abort("SIGTERM");
  }, LOOK_EVERY_MS);
  const slowDisk = withEnv({ ...host, signal: shutdown.signal }, { SAVE_PAUSE_SECONDS: "50" });
  await runJob(slowDisk, job, { period }).finally(() => clearInterval(watch));
}

async function waitForWatcher({ admin, host }: Scene, job: HostJob, starts: number): Promise<void> {
  const missed = `/periods?${new URLSearchParams({ job: job.name, state: "not_started" })}`;
  const deadline = performance.now() + PATIENCE_MS;
  while (!host.signal.aborted && (await admin.callOnce<Page<PeriodRow>>("GET", missed)).items.length < starts) {
    if (performance.now() > deadline) throw new Error(`The watcher did not notice that ${job.name} missed its start.`);
    await pause(LOOK_EVERY_MS, host.signal);
  }
}

/** So that the first decision page opens with its findings. If they are slow, the page says that it waits for them. */
export async function waitForFindings(admin: ServerClient, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + PATIENCE_MS;
  const { items } = await admin.callOnce<Page<PeriodRow>>("GET", "/periods");
  for (const { job, period } of items.filter(({ state }) => isStopped(state))) {
    const decision = `/decision?${new URLSearchParams({ job, period })}`;
    while ((await admin.callOnce<DecisionView>("GET", decision)).probes.waiting) {
      if (signal.aborted || performance.now() > deadline) return;
      await pause(LOOK_EVERY_MS, signal);
    }
  }
}
