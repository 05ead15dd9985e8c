import { onFirstUse } from "@/lib/connectors/framework/on-first-use";
import type { Job } from "@/lib/core/jobs/job";
import type { Connector } from "@/lib/core/sources/connector";
import { evidenceOf } from "@/lib/core/sources/evidence";
import { isSourceDown } from "@/lib/core/sources/read-sources";
import { FOR_HOSTS, post } from "@/lib/platform/http/route";
import { faultInput, syncInput } from "@/lib/protocol/hermes/sync-schema";
import type { AttemptEvidence, JobEvidence } from "@/lib/protocol/hermes/views";
import { RESUME_WORDS } from "./words";

const syncProfile = onFirstUse(() => import("./sync-profile"), "syncProfile");
const reportFault = onFirstUse(() => import("./sync-profile"), "reportFault");

async function queuedWork(job: Job, runIds: string[], now: Date): Promise<"retry" | "delivery" | undefined> {
  const evidence = await evidenceOf(job.id, runIds);
  const retry = (evidence.job as JobEvidence | null)?.pendingRetry;
  if (retry && runIds.includes(retry.of)) {
    // With nobody left to tell of its end, the wait would hold for ever.
    const outOfDate = Date.parse(retry.at) < now.getTime() && (await isSourceDown(job, now));
    if (!outOfDate) return "retry";
  }
  const attempts = Object.values(evidence.runs) as AttemptEvidence[];
  return attempts.some(({ deliveryOutcome }) => deliveryOutcome === "queued") ? "delivery" : undefined;
}

/** Hermes has no API. `resumegate sync hermes` reads its home on its host, sends that here, and carries out the orders. */
export const hermes: Connector = {
  kind: "hermes",
  title: "Hermes Agent",
  shortTitle: "Hermes",
  resume: { scope: "whole_job", words: RESUME_WORDS },
  queuedWork,
  routes: [
    post(
      "/api/v1/hermes/syncs",
      { summary: "Store a reading of one Hermes profile", ...FOR_HOSTS, body: syncInput },
      ({ actor, body, now }) => syncProfile(actor, body, now),
    ),
    post(
      "/api/v1/hermes/faults",
      { summary: "Report that a Hermes profile cannot be read", ...FOR_HOSTS, body: faultInput },
      ({ actor, body, now }) => reportFault(actor, body, now),
    ),
  ],
};
