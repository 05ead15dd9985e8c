import { periodName } from "@/lib/fields";
import type { JobView } from "@/lib/jobs/views";
import { jobPath } from "@/lib/links";
import type { Host } from "./host";
import { requireNoLiveStage } from "./live-stages";
import type { HostJob } from "./load-config";
import { openPeriodFolder } from "./period-folder";
import { newRunId } from "./run-plan";
import { runStages, type RunOutcome } from "./run-stages";
import { describeStages, sameStages } from "./same-stages";
import { sendDefinition } from "./send-definition";

/** Runs a job from its first stage. It throws only before any stage has started. */
export async function runJob(host: Host, job: HostJob, givenPeriod?: string): Promise<RunOutcome> {
  const statedPeriod = givenPeriod === undefined ? null : checkPeriod(givenPeriod);
  const onServer = await sendDefinition(host, job);
  requireAgreedStages(host, job, onServer);

  const runId = newRunId();
  // Without a cron schedule each run is a period of its own.
  const period = statedPeriod ?? (await currentPeriod(host, job)) ?? runId;
  const folder = openPeriodFolder(job, period);
  requireNoLiveStage(folder);
  return runStages(host, { job, period, runId, firstStage: 0, folder, silenceSeconds: onServer.silenceSeconds });
}

function checkPeriod(period: string): string {
  const parsed = periodName.safeParse(period);
  if (!parsed.success) throw new Error(`--period: ${parsed.error.issues[0]?.message}`);
  return parsed.data;
}

/** The server judges a run by its own list of stages, so a run of other stages would be misread. */
function requireAgreedStages(host: Host, job: HostJob, onServer: JobView): void {
  if (sameStages(job.stages, onServer.stages)) return;
  throw new Error(
    `Nothing was run: the change of stages from ${describeStages(onServer.stages)} to ${describeStages(job.stages)} ` +
      `waits for a person to accept it at ${host.server.url}${jobPath(job.name)}`,
  );
}

async function currentPeriod(host: Host, job: HostJob): Promise<string | null> {
  const path = `${jobPath(job.name)}/current-period`;
  return (await host.server.call<{ period: string | null }>("GET", path, { giveUp: host.signal })).period;
}
