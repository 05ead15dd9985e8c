import { hostname } from "node:os";
import { stageIndex } from "@/lib/decision/stages";
import type { OrderView } from "@/lib/resumes/views";
import { causeOf } from "./cause-of";
import type { Host } from "./host";
import { requireNoLiveStage } from "./live-stages";
import { findJob, loadConfig } from "./load-config";
import { openPeriodFolder } from "./period-folder";
import { newRunId, type RunPlan } from "./run-plan";
import { runStages, type RunOutcome } from "./run-stages";
import { describeStages, sameStages } from "./same-stages";
import { readJob } from "./send-definition";

export interface Claim {
  order: OrderView;
  /** The secret that only the claimant has. */
  claim: string;
  silenceSeconds: number;
}

export function readOrder(host: Host, id: string): Promise<OrderView> {
  return host.server.call("GET", orderPath(id), { giveUp: host.signal });
}

/** Of all who ask, the server gives an order to one. The others get a 409. */
export async function claimOrder(host: Host, order: OrderView, agent: string): Promise<Claim> {
  // Read first: from the claim on, time is counted against the claimant.
  const { silenceSeconds } = await readJob(host, order.job);
  const options = { body: { agent }, giveUp: host.signal };
  const claimed = await host.server.call<Omit<Claim, "silenceSeconds">>(
    "POST",
    `${orderPath(order.id)}/claim`,
    options,
  );
  return { ...claimed, silenceSeconds };
}

/** Runs a claimed order with the commands that the file holds now. It throws only before any stage has started. */
export async function carryOutOrder(host: Host, configFile: string, claimed: Claim): Promise<RunOutcome> {
  const { order, claim } = claimed;
  const post = (verb: string, body: object): Promise<unknown> =>
    host.server.call("POST", `${orderPath(order.id)}/${verb}`, { body: { claim, ...body }, giveUp: host.signal });

  let plan: RunPlan;
  try {
    plan = planResume(host, configFile, claimed);
  } catch (error) {
    await post("decline", { reason: causeOf(error).slice(0, 2000) });
    throw new Error(`Order ${order.id} was declined, and nothing was run. ${causeOf(error)}`, { cause: error });
  }

  // The server checks once more that the facts are those that the person saw. Only its yes allows running.
  await post("start", { runId: plan.runId, host: hostname() }).catch((error: unknown) => {
    throw new Error(`Order ${order.id} was not started, and nothing was run. ${causeOf(error)}`, { cause: error });
  });
  return runStages(host, plan);
}

function planResume(host: Host, configFile: string, { order, silenceSeconds }: Claim): RunPlan {
  if (host.signal.aborted) throw new Error("The runner was being stopped.");
  const job = findJob(loadConfig(configFile), order.job);
  if (!sameStages(job.stages, order.stages)) {
    throw new Error(
      `The order is for ${describeStages(order.stages)}, but this host has ${describeStages(job.stages)}.`,
    );
  }
  const firstStage = stageIndex(job.stages, order.fromStage);
  if (firstStage < 0) throw new Error(`This host has no stage "${order.fromStage}".`);

  const folder = openPeriodFolder(job, order.period);
  requireNoLiveStage(folder);
  return { job, period: order.period, runId: newRunId(), orderId: order.id, firstStage, folder, silenceSeconds };
}

function orderPath(id: string): string {
  return `/orders/${encodeURIComponent(id)}`;
}
