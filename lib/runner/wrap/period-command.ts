import path from "node:path";
import { bestEffort, readIfThere, replaceFile } from "@/lib/runner/durable-files";
import type { PeriodFolder } from "@/lib/runner/period-folder";
import type { Command } from "@/lib/runner/run-command";
import type { RunPlan } from "@/lib/runner/run-plan";

export interface PeriodCommand {
  command: string[];
  directory: string;
  env: Record<string, string>;
  checks: { name: string; check?: Command["run"] }[];
}

const fileIn = (folder: PeriodFolder): string => path.join(path.dirname(folder.work), "command.json");

function keptCommand(folder: PeriodFolder): PeriodCommand | null {
  return JSON.parse(readIfThere(fileIn(folder)) ?? "null") as PeriodCommand | null;
}

/**
 * A crontab line may put the date into its arguments, so a resume takes the command that its own period was run with.
 * A period that never ran here gets the latest one.
 */
export function periodCommand({ job, folder, orderId }: RunPlan): PeriodCommand {
  const own = orderId === undefined ? null : keptCommand(folder);
  if (own) return own;

  const checks = job.stages.map(({ name, check }) => ({ name, check }));
  const latest = { command: job.wrapped?.command ?? [], directory: job.directory, env: job.env, checks };
  // A full disk must not keep the job from running.
  bestEffort(() => replaceFile(fileIn(folder), JSON.stringify(latest)));
  return latest;
}

/** The same holds for a check: the latest one could find another day's result. */
export function periodCheck(folder: PeriodFolder, stage: string): Pick<Command, "run" | "directory"> | null {
  const kept = keptCommand(folder);
  const run = kept?.checks.find(({ name }) => name === stage)?.check;
  return kept && run ? { run, directory: kept.directory } : null;
}
