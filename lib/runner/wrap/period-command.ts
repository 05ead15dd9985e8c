import path from "node:path";
import { bestEffort, readIfThere, replaceFile } from "@/lib/runner/durable-files";
import type { RunPlan } from "@/lib/runner/run-plan";

export interface PeriodCommand {
  command: string[];
  directory: string;
  env: Record<string, string>;
}

/**
 * A crontab line may put the date into its arguments, so a resume takes the command that its own period was run with.
 * A period that never ran here gets the latest one.
 */
export function periodCommand({ job, folder, orderId }: RunPlan): PeriodCommand {
  const file = path.join(path.dirname(folder.work), "command.json");
  const own = orderId === undefined ? null : readIfThere(file);
  if (own !== null) return JSON.parse(own) as PeriodCommand;

  const latest = { command: job.wrapped?.command ?? [], directory: job.directory, env: job.env };
  // A full disk must not keep the job from running.
  bestEffort(() => replaceFile(file, JSON.stringify(latest)));
  return latest;
}
