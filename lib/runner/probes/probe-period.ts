import type { ProbeRequest } from "@/lib/protocol/probes";
import type { Finding } from "@/lib/rules/decision/findings";
import { isWriting } from "@/lib/rules/decision/stages";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { asStarted, ownInvocation, type AsStarted } from "@/lib/runner/invocations/as-started";
import { stageEnvironment } from "@/lib/runner/stages/stage-environment";
import { readProcesses } from "@/lib/runner/state/live-stages";
import { periodFolder, type PeriodFolder } from "@/lib/runner/state/period-folder";
import { causeOf } from "@/lib/runner/system/cause-of";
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
  const folder = (): PeriodFolder => periodFolder(job, period);
  const runIds = runs.slice(-MOST_RUNS).map(({ runId }) => runId);
  // First, or a stage could write after its destination was looked at, and end before its process was.
  const processes = await attempt("process", () => probeProcesses(readProcesses(folder()), runIds));

  // With other arguments or variables than the period's own, a look could find another day's result, or another database's.
  const own = (): AsStarted => asStarted(host, job, period, runs);
  const ranIn = (): HostJob => ({
    ...job,
    directory: ownInvocation(job, period, runs)?.wrapping?.directory ?? job.directory,
  });
  const others = await Promise.all([
    attempt("host_up", () => probeHostUp(job.stateDirectory, dueAt)),
    attempt("input", () => {
      const reports = readOwnReports(folder(), job.stages);
      // Only a job of resumegate.yaml can name its input file with variables.
      const started = job.inputFile ? own() : { env: host.env };
      const reader = job.stages.find(({ kind }) => kind === "input") ?? { name: "" };
      return probeInput(ranIn(), stageEnvironment(started, { job, period, folder: folder() }, reader), reports);
    }),
    attempt("artifact", () => probeArtifacts(ranIn(), readOwnReports(folder(), job.stages))),
    ...job.stages
      .filter((stage) => stage.check && isWriting(stage))
      .map(async ({ name }) => {
        const check = async (): Promise<Finding[]> => {
          const started = own();
          return [await runCheck({ ...host, env: started.env }, started.job, period, name)];
        };
        return (await attempt("check", check)).map((finding) => ({ ...finding, stage: name }));
      }),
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
