import type { Actor } from "@/lib/protocol/access";
import { GUARDED_FIELDS, type JobInput } from "@/lib/protocol/job-definition";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import type { Stage } from "@/lib/rules/decision/stages";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { isCron, keepingCalendar } from "@/lib/rules/schedule/types";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { sendDefinition } from "@/lib/runner/config/send-definition";
import { describeStages, sameStages } from "@/lib/runner/config/stage-lists";
import { isRefused, type ServerClient } from "@/lib/runner/server/server-client";

export interface Change {
  field: keyof JobInput;
  /** The field, or a part of it, such as `caps.resumes`. */
  path: string;
  from: string;
  to: string;
}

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

const NONE = "none";

export function findOnServer(server: ServerClient, name: string): Promise<JobView | null> {
  return server.callOnce<JobView>("GET", jobPath(name)).catch((error: unknown) => {
    if (isRefused(error, 404)) return null;
    throw error;
  });
}

/** The one part of a definition that loading the file does not check. */
export function checkSchedule({ definition, errorAt }: HostJob, current?: JobView | null): void {
  const { schedule = null, period = current?.period ?? { unit: "slot", offset: 0 } } = definition;
  const [flaw] = isCron(schedule) ? scheduleErrors(schedule, period, Date.now()) : [];
  if (flaw) throw errorAt(flaw.path === "period" ? ["period"] : ["schedule", flaw.path], flaw.message);
}

/** What `wanted` would change. A field or a cap that it leaves out keeps its value. */
export function definitionChanges(current: JobInput | null, wanted: JobInput): Change[] {
  return (Object.keys(wanted) as (keyof JobInput)[]).flatMap((field) => {
    if (field === "stages" && sameStages(current?.stages ?? [], wanted.stages ?? [])) return [];
    const before = partsOf(field, current?.[field]);
    const after = partsOf(
      field,
      field === "schedule" ? keepingCalendar(current?.schedule, wanted.schedule) : wanted[field],
    );
    const keepsTheRest = field === "caps" || (field === "resume" && wanted.resume?.via === "webhook");
    return [...new Set([...after.keys(), ...(keepsTheRest ? [] : before.keys())])]
      .map((path) => ({ field, path, from: before.get(path) ?? NONE, to: after.get(path) ?? NONE }))
      .filter(({ from, to }) => from !== to)
      .map((change) => (change.path === "resume.url" ? { ...change, from: "(hidden)", to: "(hidden)" } : change));
  });
}

function partsOf(path: string, value: unknown): Map<string, string> {
  if (value === undefined) return new Map();
  if (value === null) return new Map(path.startsWith("caps.") ? [[path, NONE]] : []);
  if (path === "stages") return new Map([[path, describeStages(value as Stage[])]]);
  if (path === "needs") return new Map([[path, (value as string[]).join(", ") || NONE]]);
  if (path === "since") return new Map([[path, new Date(value as string).toISOString()]]);
  if (typeof value !== "object") return new Map([[path, JSON.stringify(value)]]);
  return new Map(Object.entries(value).flatMap(([key, part]) => [...partsOf(`${path}.${key}`, part)]));
}
