import { mkdirSync } from "node:fs";
import path from "node:path";
import type { JobDefinition, JobInput } from "@/lib/protocol/job-definition";
import type { NewsForHost } from "@/lib/protocol/leases";
import type { Host } from "@/lib/runner/config/host";
import { RejectedDefinition, sendDefinition } from "@/lib/runner/config/send-definition";
import type { RetryPolicy } from "@/lib/runner/server/server-client";
import { bestEffort, readIfThere, replaceFile } from "@/lib/runner/system/files";
import { jobFolder, type StoredJob } from "./period-folder";
import { shareJobFolder } from "./renamed-folders";

/** What a run needs of its job's definition. */
export type RunRules = Pick<
  JobDefinition,
  "schedule" | "period" | "graceSeconds" | "silenceSeconds" | "stages" | "overlap" | "retry"
> &
  Partial<Pick<JobDefinition, "needs">>;

export interface KnownJob {
  /** As the server last gave them, for a run that cannot ask. */
  rules?: RunRules;
  /** Every name that the job has had on the server, from its first to its present one. */
  names?: string[];
  /** The definition that this host had sent by then. */
  sent?: JobInput;
  /** The definition of a run that could not send it. */
  unsent?: { name: string; definition: JobInput; isWrapped?: boolean };
  /** The keys that this state folder has started the job under. A container gets a new name each time. */
  ownKeys?: string[];
  /** The server knew of another host that starts the job. */
  hasOtherHosts?: boolean;
  /** The latest periods that the server has said are stopped, done, closed or ordered. */
  heldPeriods?: NewsForHost["heldPeriods"];
  /** Those that this host has started last, latest first. */
  latestPeriods?: string[];
  /** The last RESUMEGATE_KEEP_DAYS that a start had. */
  keptDays?: number;
}

/** A success is most often doubted soon after, so this many periods stay whole when they are settled. */
const LATEST_KEPT = 10;
const MOST_HELD_PERIODS = 100;

/** By job folder. A run's keys must not change because the disk is full. */
const namesHeard = new Map<string, string[]>();

const fileOf = (folder: string): string => path.join(folder, "job.json");

export function readKnownJob(folder: string): KnownJob {
  try {
    return JSON.parse(readIfThere(fileOf(folder)) ?? "{}") as KnownJob;
  } catch {
    return {};
  }
}

/** Adds to what is known. Without it, a run falls back on its own definition. */
export function keepKnownJob(folder: string, news: KnownJob): void {
  bestEffort(() => {
    const text = JSON.stringify({ ...readKnownJob(folder), ...news });
    if (readIfThere(fileOf(folder)) === text) return;
    mkdirSync(folder, { recursive: true });
    replaceFile(fileOf(folder), text);
  });
}

/** Takes in the names that the server has for a job. Its idempotency keys are made from the first. */
export function keepJobNames(job: StoredJob, names: string[]): void {
  for (const name of names) namesHeard.set(jobFolder({ ...job, name }), names);
  bestEffort(() => shareJobFolder(job, names));
  keepKnownJob(jobFolder(job), { names });
}

export function jobNamesOf(job: StoredJob): string[] {
  return namesHeard.get(jobFolder(job)) ?? readKnownJob(jobFolder(job)).names ?? [job.name];
}

/** For what an agent hears between the job's starts. The next start that reaches the server brings the whole list. */
export function keepHeldPeriod(folder: string, ...held: NewsForHost["heldPeriods"][number]): void {
  const others = readKnownJob(folder).heldPeriods?.filter(([period]) => period !== held[0]) ?? [];
  keepKnownJob(folder, { heldPeriods: [held, ...others].slice(0, MOST_HELD_PERIODS) });
}

export function withLatestPeriod({ latestPeriods = [] }: KnownJob, period: string): KnownJob {
  return { latestPeriods: [...new Set([period, ...latestPeriods])].slice(0, LATEST_KEPT) };
}

/** The server's latest count too, because an earlier release kept no list of the host's own. */
export function periodsKeptWhole({ latestPeriods = [], heldPeriods = [] }: KnownJob): string[] {
  return [...latestPeriods, ...heldPeriods.slice(0, LATEST_KEPT).map(([period]) => period)];
}

export function rulesOf({
  schedule,
  period,
  graceSeconds,
  silenceSeconds,
  stages,
  overlap,
  retry,
  needs,
}: RunRules): RunRules {
  return { schedule, period, graceSeconds, silenceSeconds, stages, overlap, retry, needs };
}

/** Comes before any record of an offline run, which the server would otherwise judge by other stages. */
export async function sendUnsentDefinition(host: Host, folder: string, policy: RetryPolicy): Promise<void> {
  const { unsent } = readKnownJob(folder);
  if (!unsent) return;
  const { name, definition, isWrapped } = unsent;
  const errorAt = (setting: PropertyKey[], cause: string): Error => new Error(`${setting.join(".")}: ${cause}`);
  try {
    const rules = rulesOf(await sendDefinition(host, { name, definition, errorAt, wrapped: isWrapped }, policy));
    keepKnownJob(folder, { rules, sent: definition, unsent: undefined });
  } catch (error) {
    if (!(error instanceof RejectedDefinition)) throw error;
    host.say(`The server rejected the definition of ${name}, so the records are sent without it. ${error.message}`);
    keepKnownJob(folder, { unsent: undefined });
  }
}
