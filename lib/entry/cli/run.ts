import { findHostJob } from "@/lib/runner/config/load-config";
import { sayOutcome } from "@/lib/runner/reporting/run-outcome";
import { runJob } from "@/lib/runner/runs/run-job";
import { exitCodeOf } from "./program";
import { thisHost, thisStart } from "./this-host";

export async function run(
  name: string,
  options: { config?: string; period?: string; sendLog?: boolean },
): Promise<number> {
  const job = findHostJob(options.config, name);
  const host = thisHost();
  const start = await thisStart(options.period, { withInput: false });
  const outcome = await runJob(host, { ...job, sendLog: options.sendLog ?? job.sendLog }, start);
  sayOutcome(host, outcome);
  return exitCodeOf(outcome);
}
