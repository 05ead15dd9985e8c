import { join } from "node:path";
import type { HermesJob, HermesSchedule } from "@/lib/protocol/hermes/sync-schema";
import { readIfThere } from "@/lib/runner/system/files";
import { isFields, isoOf, momentOf, safeText, textOf, type Fields } from "./values";

export interface ListedJob {
  job: Omit<HermesJob, "notepad" | "incidents" | "findings">;
  lastRunAt: number | null;
  lastDeliveryError: string | null;
  lastDeliveryUnverified: boolean;
  /** A rerun off the schedule that Hermes has noted. The note outlives the rerun if that crashes, or is called off. */
  plannedRerun: { at: number; reachedNoModel: boolean } | null;
}

export const jobsFile = (home: string): string => join(home, "cron", "jobs.json");

function scheduleOf(schedule: unknown, timeZone: string): HermesSchedule {
  const { kind, expr, minutes, run_at } = isFields(schedule) ? schedule : ({} as Fields);
  const runAt = isoOf(momentOf(run_at, timeZone));
  if (kind === "cron" && typeof expr === "string") return { kind, expr };
  if (kind === "interval" && Number(minutes) > 0) return { kind, minutes: Number(minutes) };
  if (kind === "once" && runAt) return { kind, runAt };
  return { kind: "other", text: JSON.stringify(schedule ?? null) };
}

function plannedRerun(entry: Fields, timeZone: string): ListedJob["plannedRerun"] {
  const { unreachable_retry: ladder, quota_hold_until, quota_hold_cron_expr, next_run_at } = entry;
  // A hold for a provider's quota names the cron line only where it ends in a rerun, and not at a slot.
  const planned = isFields(ladder) ? (ladder.at ?? next_run_at) : quota_hold_cron_expr && quota_hold_until;
  const at = momentOf(planned, timeZone)?.at;
  return at === undefined ? null : { at, reachedNoModel: isFields(ladder) };
}

function readJob(id: string, entry: Fields, timeZone: string): ListedJob {
  // A job that has had all of its runs is disabled too, but nobody paused it.
  const finished = entry.state === "completed";
  return {
    job: {
      id,
      name: textOf(entry.name) ?? id,
      listed: true,
      schedule: finished ? null : scheduleOf(entry.schedule, timeZone),
      paused: !finished && (entry.state === "paused" || entry.enabled === false),
      pausedReason: safeText(entry.paused_reason, 500),
      deliver: safeText(Array.isArray(entry.deliver) ? entry.deliver.join(",") : entry.deliver, 500) ?? "local",
      nextRunAt: isoOf(momentOf(entry.next_run_at, timeZone)),
    },
    lastRunAt: momentOf(entry.last_run_at, timeZone)?.at ?? null,
    lastDeliveryError: safeText(entry.last_delivery_error),
    lastDeliveryUnverified: [entry.last_delivery_unverified].flat().some(Boolean),
    plannedRerun: plannedRerun(entry, timeZone),
  };
}

function parse(file: string, text: string): unknown {
  const json = text.replace(/^\uFEFF/, "");
  // Hermes itself accepts a raw line break inside a string.
  const repaired = (): string =>
    json.replace(/"(?:[^"\\]|\\.)*"/gs, (string) =>
      string.replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1)),
    );
  for (const candidate of [() => json, repaired]) {
    try {
      return JSON.parse(candidate());
    } catch {
      // The parser's own message would quote the file.
    }
  }
  throw new Error(`${file} is not valid JSON.`);
}

/** Null where there is no such file. */
export function readJobs(home: string, timeZone: string): ListedJob[] | null {
  const file = jobsFile(home);
  const text = readIfThere(file);
  if (text === null) return null;
  const content = parse(file, text);
  const list = isFields(content) && "jobs" in content ? content.jobs : content;
  if (!Array.isArray(list) && !isFields(list)) throw new Error(`${file} holds no list of jobs.`);

  const entries = Object.entries(list).filter(([key]) => key !== "updated_at");
  const jobs = entries.map(([key, entry]) => {
    const id = isFields(entry) && (textOf(entry.id) ?? (!Array.isArray(list) && key));
    if (!id) throw new Error(`Entry ${key} of ${file} is not a job with an ID.`);
    return readJob(id, entry, timeZone);
  });
  return jobs.filter(({ job }, at) => jobs.findIndex((other) => other.job.id === job.id) === at);
}
