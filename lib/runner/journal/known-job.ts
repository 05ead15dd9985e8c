import { mkdirSync } from "node:fs";
import path from "node:path";
import type { JobDefinition, JobInput } from "@/lib/jobs/definition";
import { bestEffort, readIfThere, replaceFile } from "@/lib/runner/durable-files";
import type { Host } from "@/lib/runner/host";
import { sendDefinition } from "@/lib/runner/send-definition";
import { isRefused, type Patience } from "@/lib/runner/server-client";

/** What a run needs of its job's definition. */
export type RunRules = Pick<
  JobDefinition,
  "schedule" | "period" | "graceSeconds" | "silenceSeconds" | "stages" | "overlap" | "retry"
>;

interface KnownJob {
  /** As the server last gave them, for a run that cannot ask. */
  rules?: RunRules;
  /** The definition that this host had sent by then. */
  sent?: JobInput;
  /** The definition of a run that could not send it. */
  unsent?: { name: string; definition: JobInput };
}

const fileOf = (jobFolder: string): string => path.join(jobFolder, "job.json");

export function readKnownJob(jobFolder: string): KnownJob {
  try {
    return JSON.parse(readIfThere(fileOf(jobFolder)) ?? "{}") as KnownJob;
  } catch {
    return {};
  }
}

/** Without it, a run falls back on its own definition. */
export function keepKnownJob(jobFolder: string, known: KnownJob): void {
  bestEffort(() => {
    const text = JSON.stringify(known);
    if (readIfThere(fileOf(jobFolder)) === text) return;
    mkdirSync(jobFolder, { recursive: true });
    replaceFile(fileOf(jobFolder), text);
  });
}

export function rulesOf({
  schedule,
  period,
  graceSeconds,
  silenceSeconds,
  stages,
  overlap,
  retry,
}: RunRules): RunRules {
  return { schedule, period, graceSeconds, silenceSeconds, stages, overlap, retry };
}

/** Comes before any record of an offline run, which the server would otherwise judge by other stages. */
export async function sendUnsentDefinition(host: Host, jobFolder: string, patience: Patience): Promise<void> {
  const { unsent, ...known } = readKnownJob(jobFolder);
  if (!unsent) return;
  const errorAt = (setting: PropertyKey[], cause: string): Error => new BadDefinition(`${setting.join(".")}: ${cause}`);
  try {
    const rules = rulesOf(await sendDefinition(host, { ...unsent, errorAt }, patience));
    keepKnownJob(jobFolder, { rules, sent: unsent.definition });
  } catch (error) {
    if (!(error instanceof BadDefinition || isRefused(error, 400, 409))) throw error;
    host.say(`The server rejected the definition of ${unsent.name}, and gets the records without it. ${error.message}`);
    keepKnownJob(jobFolder, known);
  }
}

class BadDefinition extends Error {}
