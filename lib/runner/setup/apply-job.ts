import type { Actor } from "@/lib/platform/access/actor";
import { GUARDED_FIELDS } from "@/lib/protocol/job-definition";
import type { JobView } from "@/lib/protocol/jobs";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { sendDefinition } from "@/lib/runner/config/send-definition";
import { checkSchedule, definitionChanges, findOnServer, type Change } from "./definition-changes";

export interface Applied {
  isNew: boolean;
  confirmed: boolean;
  changes: Change[];
  /** What a person has to accept first. */
  waiting: Change[];
}

/** Tells what the server really did, by reading the job before and after. */
export async function applyJob(host: Host, job: HostJob): Promise<Applied> {
  const before = await findOnServer(host.server, job.name);
  const after = await sendDefinition(host, job, undefined, { apply: true });
  const inFile = Object.keys(job.definition).map((field) => [field, after[field as keyof JobView]]);
  return {
    isNew: !before,
    confirmed: after.confirmed,
    changes: definitionChanges(before, before ? Object.fromEntries(inFile) : job.definition),
    waiting: definitionChanges(after, after.pendingChange?.change ?? {}),
  };
}

export async function previewJob(host: Host, job: HostJob, actor: Actor): Promise<Applied> {
  const current = await findOnServer(host.server, job.name);
  checkSchedule(job, current);
  const all = definitionChanges(current, job.definition);
  const isPerson = actor.kind === "person";
  const waits = ({ field }: Change): boolean => !isPerson && !!current?.confirmed && GUARDED_FIELDS.includes(field);
  return {
    isNew: !current,
    confirmed: !!current?.confirmed || (isPerson && all.length > 0),
    changes: all.filter((change) => !waits(change)),
    waiting: all.filter(waits),
  };
}
