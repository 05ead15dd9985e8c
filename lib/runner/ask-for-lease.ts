import { hostname } from "node:os";
import type { JobView } from "@/lib/jobs/views";
import type { LeaseAnswer } from "@/lib/leases/views";
import { jobPath } from "@/lib/links";
import { causeOf } from "./cause-of";
import type { Host } from "./host";
import { flushJobs } from "./journal/flush-journals";
import { keepKnownJob, rulesOf, type RunRules } from "./journal/known-job";
import type { HostJob } from "./load-config";
import { patience } from "./patience";
import { jobFolder } from "./period-folder";
import type { Refusal } from "./run-outcome";
import { describeStages, sameStages } from "./same-stages";
import { sendDefinition } from "./send-definition";
import { OutOfReach, NotResumegate } from "./server-client";

export type Lease = { period: string; rules: RunRules } & (
  { now: string; refusal: Refusal | null } | { now: null; outage: string }
);

/** The server's answer to a start or, with the server out of reach, the period as this host works it out. */
export async function askForLease(host: Host, job: HostJob, runId: string, statedPeriod?: string): Promise<Lease> {
  const waiting = patience(host, job.offline === "hold" ? "needed" : "brief");
  try {
    const onServer = await sendDefinition(host, job, waiting);
    keepKnownJob(jobFolder(job), { rules: rulesOf(onServer), sent: job.definition });
    // First, or the server would grant a period that this host has run without it.
    const { failures } = await flushJobs(host, jobFolder(job));
    for (const failure of failures) host.say(`Warning: records of earlier runs still wait in the journal. ${failure}`);
    requireAgreedStages(host, job, onServer);

    const body = { job: job.name, runId, period: statedPeriod, host: hostname() };
    const answer = await host.server.call<LeaseAnswer>("POST", "/leases", { ...waiting, body });
    if (answer.granted !== true && !answer.refusal) throw new OutOfReach("The answer to the start was not a lease.");
    return { period: answer.period, rules: answer.job, now: answer.now, refusal: answer.refusal };
  } catch (error) {
    if (!(error instanceof OutOfReach || error instanceof NotResumegate)) throw error;
    const { offlineRules, scheduledPeriod } = await import("./journal/offline-rules");
    const rules = offlineRules(job);
    // Without a cron schedule each run is a period of its own.
    return { period: statedPeriod ?? scheduledPeriod(rules) ?? runId, rules, now: null, outage: causeOf(error) };
  }
}

/** The server judges a run by its own list of stages, so a run of other stages would be misread. */
function requireAgreedStages(host: Host, job: HostJob, onServer: JobView): void {
  if (sameStages(job.stages, onServer.stages)) return;
  throw new Error(
    `Nothing was run: the change of stages from ${describeStages(onServer.stages)} to ${describeStages(job.stages)} ` +
      `waits for a person to accept it at ${host.server.url}${jobPath(job.name)}`,
  );
}
