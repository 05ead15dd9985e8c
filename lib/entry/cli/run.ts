import { findHostJob } from "@/lib/runner/host-jobs";
import { runJob } from "@/lib/runner/run-job";
import { sayOutcome } from "@/lib/runner/say-outcome";
import { exitCodeOf } from "./exit-codes";
import { thisHost } from "./this-host";
import { thisStart } from "./this-start";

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
