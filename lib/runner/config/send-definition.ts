import { isDeepStrictEqual } from "node:util";
import type { JobInput } from "@/lib/protocol/job-definition";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { keepingCalendar } from "@/lib/rules/schedule/types";
import { isRefused, type RetryPolicy } from "@/lib/runner/server/server-client";
import type { Host } from "./host";
import type { HostJob } from "./load-config";
import { withMarksOf } from "./stage-lists";

// The rest of a job's view is its definition. Typed so that a new field of the view has to be placed.
const NOT_DEFINITION: Record<Exclude<keyof JobView, keyof JobInput> | "paused", true> = {
  name: true,
  confirmed: true,
  paused: true,
  pause: true,
  pendingChange: true,
  notepad: true,
  webhookSecretSet: true,
  resumeWay: true,
  source: true,
  agent: true,
  runner: true,
  hosts: true,
  formerNames: true,
  archive: true,
  returned: true,
  plannedPause: true,
  expected: true,
};

export function readJob(host: Host, name: string, policy: RetryPolicy = { giveUp: host.signal }): Promise<JobView> {
  return host.server.call("GET", jobPath(name), policy);
}

/** The server will not take this definition. `current` is the job as it stays; null if there is none. */
export class RejectedDefinition extends Error {
  constructor(
    message: string,
    readonly current: JobView | null,
    /** The setting that is at fault, where the server names one. */
    readonly field?: string,
  ) {
    super(message);
  }
}

/** Cron starts a line while its last run goes on, and wrapping it does not change that. */
export const NEW_WRAPPED_JOB = { overlap: "allow" } satisfies JobInput;

/**
 * Brings the server's job up to date with the file, and gives the job as the server then has it. `apply` says that a
 * person asked for this, where otherwise it is only the host's word.
 */
export async function sendDefinition(
  host: Host,
  job: Pick<HostJob, "name" | "definition" | "errorAt"> & { wrapped?: unknown },
  policy: RetryPolicy = { giveUp: host.signal },
  { apply = false } = {},
): Promise<JobView> {
  const current = await readJob(host, job.name, policy).catch((error: unknown) => {
    if (isRefused(error, 404)) return null;
    throw error;
  });
  const wanted = current
    ? overlay(current, job.definition)
    : { ...(job.wrapped ? NEW_WRAPPED_JOB : {}), ...job.definition };
  // Sending it unchanged withdraws a change that still waits, which is right once the file has been put back.
  if (current && !current.pendingChange && isDeepStrictEqual(wanted, definitionOf(current))) return current;

  try {
    const options = { ...policy, body: wanted };
    const path = `${jobPath(job.name)}?runner=${job.wrapped ? "wrapped" : "stages"}${apply ? "&apply=true" : ""}`;
    const saved = await host.server.call<JobView & { warnings: string[] }>("PUT", path, options);
    for (const warning of saved.warnings) host.say(`Warning: ${warning}`);
    return saved;
  } catch (error) {
    // A token that may read the job is refused here only for what the definition says.
    if (!isRefused(error, 400, 409, ...(current ? [403] : []))) throw error;
    const [flaw] = error.errors;
    const { message } = flaw ? job.errorAt(flaw.path.split(".").filter(Boolean), flaw.message) : error;
    throw new RejectedDefinition(message, current, flaw?.path.split(".")[0]);
  }
}

function definitionOf(job: JobView): JobInput {
  return Object.fromEntries(Object.entries(job).filter(([key]) => !(key in NOT_DEFINITION)));
}

/** With a person's token a PUT replaces the job, so what the file leaves out has to be sent along. */
function overlay(current: JobView, file: JobInput): JobInput {
  const given = Object.entries(file).filter(([, value]) => value !== undefined);
  return {
    ...definitionOf(current),
    ...Object.fromEntries(given),
    ...(file.schedule && { schedule: keepingCalendar(current.schedule, file.schedule) }),
    caps: { ...current.caps, ...file.caps },
    stages: file.stages && withMarksOf(current.stages, file.stages),
  };
}
