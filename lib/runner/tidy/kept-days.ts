import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { InvocationStore } from "@/lib/runner/invocations/invocation";
import { keepKnownJob, readKnownJob } from "@/lib/runner/state/known-job";
import { jobFolder } from "@/lib/runner/state/period-folder";
import type { Environment } from "@/lib/runner/system/environment";

const WHOLE_NUMBER = /^\d+$/;

const settingIn = (env: Environment | undefined): string | undefined => env?.RESUMEGATE_KEEP_DAYS?.trim() || undefined;
const latestSetting = (job: HostJob): string | undefined => settingIn(new InvocationStore(job).latest()?.env);

/**
 * A start by hand lacks the variables of the job's line, so the setting holds until a start gives another. Call it before
 * the start is kept: an earlier release has left the setting only with the latest one.
 */
export function rememberKeptDays(host: Host, job: HostJob): void {
  const days = settingIn(host.env) ?? latestSetting(job);
  if (days && WHOLE_NUMBER.test(days)) keepKnownJob(jobFolder(job), { keptDays: Number(days) });
}

/** The job's own starts have a say too, because `flush` and the agent are started with other variables. */
export function keptDays(host: Host, job: HostJob): number {
  const settings = [settingIn(host.env), settingIn(job.env), latestSetting(job)].filter((days) => days !== undefined);
  if (!settings.every((days) => WHOLE_NUMBER.test(days)))
    throw new Error("RESUMEGATE_KEEP_DAYS must be a whole number of days.");
  return Math.max(readKnownJob(jobFolder(job)).keptDays ?? 0, ...settings.map(Number));
}
