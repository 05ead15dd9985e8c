import { isDeepStrictEqual } from "node:util";
import type { JobInput } from "@/lib/jobs/definition";
import type { JobView } from "@/lib/jobs/views";
import { jobPath } from "@/lib/links";
import { keepingCalendar } from "@/lib/schedule/types";
import type { Host } from "./host";
import type { HostJob } from "./load-config";
import { sameStage } from "./same-stages";
import { isRefused, type Patience } from "./server-client";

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
};

export function readJob(host: Host, name: string, patience: Patience = { giveUp: host.signal }): Promise<JobView> {
  return host.server.call("GET", jobPath(name), patience);
}

/** Brings the server's job up to date with the file, and gives the job as the server then has it. */
export async function sendDefinition(
  host: Host,
  job: Pick<HostJob, "name" | "definition" | "errorAt">,
  patience: Patience = { giveUp: host.signal },
): Promise<JobView> {
  const current = await readJob(host, job.name, patience).catch((error: unknown) => {
    if (isRefused(error, 404)) return null;
    throw error;
  });
  const wanted = current ? overlay(current, job.definition) : job.definition;
  // Sending it unchanged withdraws a change that still waits, which is right once the file has been put back.
  if (current && !current.pendingChange && isDeepStrictEqual(wanted, definitionOf(current))) return current;

  try {
    const options = { ...patience, body: wanted };
    const saved = await host.server.call<JobView & { warnings: string[] }>("PUT", jobPath(job.name), options);
    for (const warning of saved.warnings) host.say(`Warning: ${warning}`);
    return saved;
  } catch (error) {
    const flaw = isRefused(error, 400) ? error.errors[0] : undefined;
    throw flaw ? job.errorAt(flaw.path.split(".").filter(Boolean), flaw.message) : error;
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
    stages: file.stages?.map((stage) => current.stages.find((known) => sameStage(stage, known)) ?? stage),
  };
}
