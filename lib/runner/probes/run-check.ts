import { asDetail, type Phrase } from "@/lib/base/statement";
import type { Finding } from "@/lib/rules/decision/findings";
import { stageIndex, type Stage } from "@/lib/rules/decision/stages";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { stageEnvironment } from "@/lib/runner/stages/stage-environment";
import { periodFolder } from "@/lib/runner/state/period-folder";
import { causeOf } from "@/lib/runner/system/cause-of";
import { findingSays, inspectionFailed } from "@/lib/runner/system/finding-says";
import { askCommand } from "@/lib/runner/system/run-command";

const LONGEST_CHECK_SECONDS = 30;
const CHECKS_AT_ONCE = 16;
const RESULTS: Record<number, Finding["result"]> = { 0: "found", 3: "absent" };

/** A job may have hundreds of stages, and their checks must not all start at once. */
export async function checkEach<Result>(stages: Stage[], check: (stage: Stage) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  const waiting = stages.entries();
  async function work(): Promise<void> {
    for (const [index, stage] of waiting) results[index] = await check(stage);
  }
  await Promise.all(Array.from({ length: CHECKS_AT_ONCE }, work));
  return results;
}

/** Asks a stage's own `check` command whether its result is at the destination. It never throws. */
export async function runCheck(
  host: Pick<Host, "env" | "signal">,
  job: HostJob,
  period: string,
  name: string,
): Promise<Finding> {
  const stage = job.stages[stageIndex(job.stages, name)];
  const cannotTell = (detail: Phrase): Finding => ({
    probe: "check",
    stage: name,
    result: "cannot_tell",
    ...asDetail(detail),
  });
  if (!stage?.check) return cannotTell(findingSays("noCommand"));

  try {
    const { code, lastLine, ending } = await askCommand({
      run: stage.check,
      directory: job.directory,
      env: stageEnvironment(host, { job, period, folder: periodFolder(job, period) }, stage),
      timeoutSeconds: Math.min(stage.timeoutSeconds ?? Infinity, LONGEST_CHECK_SECONDS),
      signal: host.signal,
    });
    const result = code === null ? undefined : RESULTS[code];
    if (!result) return cannotTell(inspectionFailed(lastLine, ending));
    return { probe: "check", stage: name, result, detail: lastLine || undefined };
  } catch (error) {
    return cannotTell(causeOf(error));
  }
}
