import { hostname } from "node:os";
import { stageIndex } from "@/lib/decision/stages";
import type { OrderView } from "@/lib/resumes/views";
import { causeOf } from "./cause-of";
import { conductRun, markRunner } from "./conduct-run";
import type { Host } from "./host";
import { findHostJob } from "./host-jobs";
import { flushJobs } from "./journal/flush-journals";
import { guardPeriod } from "./journal/guard-period";
import { readPeriodJournals } from "./journal/journal-file";
import { takeLastLook } from "./last-look";
import { jobFolder, openPeriodFolder } from "./period-folder";
import type { RunOutcome } from "./run-outcome";
import { newRunId, type RunPlan } from "./run-plan";
import { RunReporter } from "./run-reporter";
import { describeStages, sameStages } from "./same-stages";
import { readJob } from "./send-definition";

export interface Claim extends Pick<RunPlan, "silenceSeconds" | "retry"> {
  order: OrderView;
  /** The secret that only the claimant has. */
  claim: string;
}

export function readOrder(host: Host, id: string): Promise<OrderView> {
  return host.server.call("GET", orderPath(id), { giveUp: host.signal });
}

/** Of all who ask, the server gives an order to one. The others get a 409. */
export async function claimOrder(host: Host, order: OrderView, agent: string): Promise<Claim> {
  // Read first: from the claim on, time is counted against the claimant.
  const { silenceSeconds, retry } = await readJob(host, order.job);
  const options = { body: { agent }, giveUp: host.signal };
  const claimed = await host.server.call<Pick<Claim, "order" | "claim">>(
    "POST",
    `${orderPath(order.id)}/claim`,
    options,
  );
  return { ...claimed, silenceSeconds, retry };
}

/** Runs a claimed order with the commands that the file holds now. It throws only before any stage has started. */
export async function carryOutOrder(host: Host, configFile: string | undefined, claimed: Claim): Promise<RunOutcome> {
  const { order, claim } = claimed;
  const post = (verb: string, body: object): Promise<OrderView> =>
    host.server.call("POST", `${orderPath(order.id)}/${verb}`, { body: { claim, ...body }, giveUp: host.signal });

  let plan: RunPlan;
  let release = (): void => undefined;
  try {
    plan = planResume(host, configFile, claimed);
    const guard = await guardPeriod(plan.job, { period: plan.period, stages: order.stages, allowedBy: "order" });
    if (guard.refusal) throw new Error(guard.refusal.message);
    release = guard.release;
    await requireAllSent(host, plan);
    await takeLastLook(host, plan, order);
  } catch (error) {
    release();
    await post("decline", { reason: causeOf(error).slice(0, 2000) });
    throw new Error(`Order ${order.id} was declined, and nothing was run. ${causeOf(error)}`, { cause: error });
  }

  const { job, period, runId } = plan;
  markRunner(plan);
  // The server checks once more that the facts are those that the person saw. Only its yes allows running.
  const started = await post("start", { runId, host: hostname() }).catch((error: unknown) => {
    markRunner(plan, true);
    release();
    throw new Error(`Order ${order.id} was not started, and nothing was run. ${causeOf(error)}`, { cause: error });
  });
  const footing = {
    allowedAt: started.startedAt ?? new Date().toISOString(),
    needsServer: "a resume needs the server",
  };
  const reporter = new RunReporter(host, job, { job: job.name, period, runId, orderId: order.id }, footing);
  return conductRun(host, plan, reporter, release);
}

/** A record that the person has not seen makes the server cancel the order. */
async function requireAllSent(host: Host, { job, period }: RunPlan): Promise<void> {
  const [failure] = (await flushJobs(host, jobFolder(job))).failures;
  if (failure && readPeriodJournals(job, period).some(({ unsent }) => unsent.length > 0)) {
    throw new Error(`This host has records of the period that the server has not taken. ${failure}`);
  }
}

function planResume(host: Host, configFile: string | undefined, { order, silenceSeconds, retry }: Claim): RunPlan {
  if (host.signal.aborted) throw new Error("The runner was being stopped.");
  const job = findHostJob(configFile, order.job);
  if (!sameStages(job.stages, order.stages)) {
    throw new Error(
      `The order is for ${describeStages(order.stages)}, but this host has ${describeStages(job.stages)}.`,
    );
  }
  const firstStage = stageIndex(job.stages, order.fromStage);
  if (firstStage < 0) throw new Error(`This host has no stage "${order.fromStage}".`);

  const folder = openPeriodFolder(job, order.period);
  return { job, period: order.period, runId: newRunId(), orderId: order.id, firstStage, folder, scratch: null, streams: null, silenceSeconds, retry };
}

function orderPath(id: string): string {
  return `/orders/${encodeURIComponent(id)}`;
}
