import type { Finding } from "@/lib/decision/findings";
import { isWriting } from "@/lib/decision/stages";
import type { ProbeRequest } from "@/lib/probes/views";
import { causeOf } from "@/lib/runner/cause-of";
import type { Host } from "@/lib/runner/host";
import { readProcesses } from "@/lib/runner/live-stages";
import type { HostJob } from "@/lib/runner/load-config";
import { openPeriodFolder, type PeriodFolder } from "@/lib/runner/period-folder";
import { stageEnvironment } from "@/lib/runner/stage-environment";
import { readOwnReports } from "./own-reports";
import { probeArtifacts } from "./probe-artifacts";
import { probeHostUp } from "./probe-host-up";
import { probeInput } from "./probe-input";
import { probeProcesses } from "./probe-processes";
import { runCheck } from "./run-check";

const MOST_RUNS = 100;

/**
 * Looks at a stopped period and changes nothing. Of the request it uses only the period, the slot and the runs' IDs.
 * A probe that fails says that it cannot tell, and the others go on.
 */
export async function probePeriod(
  host: Pick<Host, "env" | "signal">,
  job: HostJob,
  { period, dueAt, runs }: ProbeRequest,
): Promise<Finding[]> {
  const folder = (): PeriodFolder => openPeriodFolder(job, period);
  const runIds = runs.slice(-MOST_RUNS).map(({ runId }) => runId);
  // First, or a stage could write after its destination was looked at, and end before its process was.
  const processes = await attempt("process", () => probeProcesses(readProcesses(folder()), runIds));

  const others = await Promise.all([
    attempt("host_up", () => probeHostUp(job.stateDirectory, dueAt)),
    attempt("input", () => {
      const reader = job.stages.find(({ kind }) => kind === "input") ?? { name: "" };
      const env = stageEnvironment(host, { job, period, folder: folder() }, reader);
      return probeInput(job, env, readOwnReports(folder(), job.stages));
    }),
    attempt("artifact", () => probeArtifacts(job, readOwnReports(folder(), job.stages))),
    ...job.stages
      .filter((stage) => stage.check && isWriting(stage))
      .map((stage) => runCheck(host, job, period, stage.name)),
  ]);
  return [...processes, ...others.flat()];
}

async function attempt(probe: Finding["probe"], look: () => Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await look();
  } catch (error) {
    return [{ probe, result: "cannot_tell", detail: causeOf(error) }];
  }
}
