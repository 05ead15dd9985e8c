import path from "node:path";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { wrappedJob } from "@/lib/runner/config/wrapped-job";
import { readPeriodJournals } from "@/lib/runner/state/journal";
import { periodRoot } from "@/lib/runner/state/period-folder";
import { readLines } from "@/lib/runner/system/files";
import { chooseInvocation, ownRunIds, type PeriodRun } from "./choose-invocation";
import { changedVariables, InvocationStore, type Invocation } from "./invocation";

export interface Repairs {
  /** Take the variables of the job's latest start. */
  latestEnv?: boolean;
  /** Set these on top. */
  env?: Record<string, string>;
}

/** A job and its surroundings as they were for one period. */
export interface AsStarted extends Partial<Pick<Invocation, "streams" | "umask">> {
  job: HostJob;
  env: Host["env"];
  /** The variables whose values differ in the job's latest start. */
  changed: string[];
}

/** `runs` are those that the server knows. */
export function ownInvocation(job: HostJob, period: string, runs: PeriodRun[]): Invocation | null {
  const own = new InvocationStore(job).find(ownRunIds(runs, readPeriodJournals(job, period)));
  return own && !!own.wrapping === !!job.wrapped ? own : null;
}

/** For a resume and for a look at the destination alike. It throws where this host cannot tell how the period is run. */
export function asStarted(
  host: Pick<Host, "env">,
  job: HostJob,
  period: string,
  runs: PeriodRun[],
  { latestEnv = false, env: repaired }: Repairs = {},
): AsStarted {
  const own = ownInvocation(job, period, runs);
  const last = new InvocationStore(job).latest();
  const latest = last && !!last.wrapping === !!job.wrapped ? last : null;
  // Release 0.1 kept a period's command here, and not its variables.
  const [released] = own ? [] : readLines<{ command: string[] }>(path.join(periodRoot(job, period), "command.json"));
  const unkept = released ?? (runs.some(({ isResume }) => !isResume) ? {} : null);
  const chosen = chooseInvocation({ isWrapped: !!job.wrapped, own, latest, unkept, latestEnv });
  return {
    job: chosen?.wrapping ? wrappedJob(chosen.wrapping, job.stateDirectory) : job,
    env: { ...(chosen?.env ?? host.env), ...repaired },
    streams: own || job.wrapped ? chosen?.streams : undefined,
    umask: chosen?.umask,
    changed: own && latest ? changedVariables(own.env, latest.env) : [],
  };
}
