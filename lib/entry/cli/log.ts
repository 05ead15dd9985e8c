import { findHostJob } from "@/lib/runner/config/load-config";
import { latestKeptOutput } from "@/lib/runner/state/kept-output";
import { say } from "./program";

export function log(name: string, { config, period }: { config?: string; period?: string }): void {
  const job = findHostJob(config, name);
  const output = latestKeptOutput(job, period);
  if (!output) {
    throw new Error(`This host has no output from a failed run of "${job.name}"${period ? ` for ${period}` : ""}.`);
  }
  const run = `run ${output.runId} (${job.name}, ${output.period})`;
  say(output.text ? `The end of the output of ${run}:` : `This host saw no output from ${run}.`);
  // A reader such as `head` may leave early.
  process.stdout.on("error", () => undefined).write(output.text);
}
