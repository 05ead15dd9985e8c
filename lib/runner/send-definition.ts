import { isDeepStrictEqual } from "node:util";
import { jobInput, type JobInput } from "@/lib/jobs/definition";
import type { JobView } from "@/lib/jobs/views";
import { jobPath } from "@/lib/links";
import type { Host } from "./host";
import type { HostJob } from "./load-config";
import { sameStage } from "./same-stages";
import { isRefused } from "./server-client";

export function readJob(host: Host, name: string): Promise<JobView> {
  return host.server.call("GET", jobPath(name), { giveUp: host.signal });
}

/** Brings the server's job up to date with the file, and gives the job as the server then has it. */
export async function sendDefinition(host: Host, job: HostJob): Promise<JobView> {
  const current = await readJob(host, job.name).catch((error: unknown) => {
    if (isRefused(error, 404)) return null;
    throw error;
  });
  const wanted = current ? overlay(current, job.definition) : job.definition;
  // Sending it unchanged withdraws a change that still waits, which is right once the file has been put back.
  if (current && !current.pendingChange && isDeepStrictEqual(wanted, definitionOf(current))) return current;

  try {
    const options = { body: wanted, giveUp: host.signal };
    const saved = await host.server.call<JobView & { warnings: string[] }>("PUT", jobPath(job.name), options);
    for (const warning of saved.warnings) host.say(`Warning: ${warning}`);
    return saved;
  } catch (error) {
    const flaw = isRefused(error, 400) ? error.errors[0] : undefined;
    throw flaw ? job.errorAt(flaw.path.split(".").filter(Boolean), flaw.message) : error;
  }
}

function definitionOf(job: JobView): JobInput {
  const isDefinition = ([key]: [string, unknown]): boolean => key in jobInput.shape && key !== "paused";
  return Object.fromEntries(Object.entries(job).filter(isDefinition));
}

/** With a person's token a PUT replaces the job, so what the file leaves out has to be sent along. */
function overlay(current: JobView, file: JobInput): JobInput {
  return {
    ...definitionOf(current),
    ...file,
    caps: { ...current.caps, ...file.caps },
    stages: file.stages?.map((stage) => current.stages.find((known) => sameStage(stage, known)) ?? stage),
  };
}
