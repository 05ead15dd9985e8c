import { SourceFault, notSent, type Resume, type ResumeCall } from "@/lib/core/sources/connector";
import type { Delivery } from "@/lib/platform/outgoing/post-once";
import { faultOf, post } from "./api";
import type { RunRef } from "./attempt-records";
import { clearingCall } from "./clear-tasks";
import type { JobRef } from "./job-of-dag";
import type { Cursor } from "./poll";
import { readDag, readHealth, whyNotRunning } from "./read-dag";
import { say } from "./say";
import type { AirflowSettings } from "./settings";
import { triggeringCall } from "./trigger-run";

/** Airflow, or what stands before it, gives these without having changed anything. */
const REFUSED = [400, 401, 403, 404, 405, 409, 422, 429];

function outcomeOf(delivery: Delivery, path: string): Delivery {
  if (delivery.outcome !== "answered") return delivery;
  if (delivery.status === 409) return notSent(say("runExists"));
  if (delivery.status === 400) return notSent(say("runRefused"));
  if (REFUSED.includes(delivery.status)) return notSent(faultOf(delivery, path).phrase);
  const clearedNothing = delivery.status === 200 && /^\{"task_instances":\s*\[\]/.test(delivery.body);
  return clearedNothing ? notSent(say("runChanged")) : delivery;
}

async function send({ settings, job, order, runId, evidence }: Resume<AirflowSettings, Cursor>): Promise<Delivery> {
  const [jobRef, runRef] = [evidence.job?.ref as JobRef | undefined, evidence.attempt?.ref as RunRef | undefined];
  if (!jobRef || (runId !== null && !runRef)) return notSent(say("notFromAirflow"));
  const found = await readDag(settings, jobRef.dagId);
  const hindrance = whyNotRunning(found.dag, await readHealth(settings));
  if (hindrance) return notSent(hindrance);
  const { path, body } = runRef
    ? await clearingCall(settings, found.shape, runRef, order)
    : await triggeringCall(settings, found, job, order);
  return outcomeOf(await post(settings, path, body), path);
}

export async function prepareResume(resume: Resume<AirflowSettings, Cursor>): Promise<ResumeCall> {
  // Only what comes before the one call throws a fault.
  return () =>
    send(resume).catch((error: unknown) => {
      if (error instanceof SourceFault) return notSent(error.phrase);
      throw error;
    });
}
