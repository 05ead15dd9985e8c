import type { JobInput } from "@/lib/protocol/job-definition";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import type { Stage } from "@/lib/rules/decision/stages";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import { isCron, keepingCalendar } from "@/lib/rules/schedule/types";
import type { HostJob } from "@/lib/runner/config/load-config";
import { describeStages, sameStages } from "@/lib/runner/config/same-stages";
import { isRefused, type ServerClient } from "@/lib/runner/server/server-client";

export interface Change {
  field: keyof JobInput;
  /** The field, or a part of it, such as `caps.resumes`. */
  path: string;
  from: string;
  to: string;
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
  if (path === "since") return new Map([[path, new Date(value as string).toISOString()]]);
  if (typeof value !== "object") return new Map([[path, JSON.stringify(value)]]);
  return new Map(Object.entries(value).flatMap(([key, part]) => [...partsOf(`${path}.${key}`, part)]));
}
