import { asDetail } from "@/lib/base/statement";
import type { ProbeRequest } from "@/lib/protocol/probes";
import type { Finding } from "@/lib/rules/decision/findings";
import { isWriting } from "@/lib/rules/decision/stages";
import type { Host } from "@/lib/runner/config/host";
import type { HostJob } from "@/lib/runner/config/load-config";
import { asStarted, ownInvocation, type AsStarted } from "@/lib/runner/invocations/as-started";
import { stageEnvironment } from "@/lib/runner/stages/stage-environment";
import { hasWorked, readJournalsIn } from "@/lib/runner/state/journal";
import { jobFolder, periodFolder, periodRoot, type PeriodFolder } from "@/lib/runner/state/period-folder";
import { readProcesses, findProcessesByRunId, type RunProcess } from "@/lib/runner/state/process-markers";
import { recollectPeriod } from "@/lib/runner/state/removed-periods";
import { StatedError, phraseOf } from "@/lib/runner/system/cause-of";
import { findingSays } from "@/lib/runner/system/finding-says";
import { readOwnReports, probeArtifacts, probeInput } from "./probe-files";
import { probeHostUp } from "./probe-host-up";
import { checkEach, runCheck } from "./run-check";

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
  const removal = (): Removal => (runs.length > 0 ? removalOf(job, period) : NO_REMOVAL);
  // First, or a stage could write after its destination was looked at, and end before its process was.
  const processes = await attempt("process", () => probeProcesses(readProcesses(folder()), runIds, removal()));

  // With other arguments or variables than the period's own, a look could find another day's result, or another database's.
  const own = (): AsStarted => asStarted(host, job, period, runs);
  const ranIn = (): HostJob => ({
    ...job,
    directory: ownInvocation(job, period, runs)?.wrapping?.directory ?? job.directory,
  });
  const others = await Promise.all([
    attempt("host_up", () => probeHostUp(job.stateDirectory, dueAt)),
    attempt("input", async () => {
      const reports = readOwnReports(folder(), job.stages);
      // Only a job of resumegate.yaml can name its input file with variables.
      const started = job.inputFile ? own() : { env: host.env };
      const reader = job.stages.find(({ kind }) => kind === "input") ?? { name: "" };
      const env = stageEnvironment(started, { job, period, folder: folder() }, reader);
      const unsure = { result: "cannot_tell", ...asDetail(findingSays("versionRemoved")) } as const;
      const findings = await probeInput(ranIn(), env, reports);
      return findings.map((each) => (each.result === "found" && removal().lostFolder ? { ...each, ...unsure } : each));
    }),
    attempt("artifact", () => probeArtifacts(ranIn(), readOwnReports(folder(), job.stages))),
    checkEach(
      job.stages.filter((stage) => stage.check && isWriting(stage)),
      async ({ name }) => {
        const check = async (): Promise<Finding[]> => {
          if (removal().lostWork) throw new StatedError(findingSays("workRemoved"));
          const started = own();
          return [await runCheck({ ...host, env: started.env }, started.job, period, name)];
        };
        return (await attempt("check", check)).map((finding) => ({ ...finding, stage: name }));
      },
    ),
  ]);
  return [...processes, ...others.flat(2)];
}

type Removal = Record<"lostFolder" | "lostWork", boolean>;

const NO_REMOVAL: Removal = { lostFolder: false, lostWork: false };

/** What a period lacks that has opened again since it was settled, and has not run here since. */
function removalOf(job: HostJob, period: string): Removal {
  if (readJournalsIn(periodRoot(job, period)).some(hasWorked)) return NO_REMOVAL;
  const { removed, isTooOld, lostWork } = recollectPeriod(jobFolder(job), period);
  return { lostFolder: !!removed || isTooOld, lostWork };
}

async function attempt(probe: Finding["probe"], look: () => Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await look();
  } catch (error) {
    return [{ probe, result: "cannot_tell", ...asDetail(phraseOf(error)) }];
  }
}

const MOST_NAMED = 20;

/** One finding for each run that the server names, and for any other that lives here. */
async function probeProcesses(marked: RunProcess[], runIds: string[], { lostFolder }: Removal): Promise<Finding[]> {
  const unmarked = await findProcessesByRunId([...runIds, ...marked.map(({ runId }) => runId)]);
  const processes = [
    ...marked,
    ...unmarked.filter(({ pid }) => !marked.some((each) => each.alive && each.pid === pid)),
  ];
  const live = processes.filter(({ alive }) => alive).map(({ runId }) => runId);
  const runs = [...new Set([...runIds, ...live])];
  if (runs.length === 0) {
    return [{ probe: "process", result: "cannot_tell", ...asDetail(findingSays("noRuns")) }];
  }
  return runs.map((runId) => ({
    probe: "process",
    runId,
    ...judgeProcesses(
      processes.filter((each) => each.runId === runId),
      lostFolder,
    ),
  }));
}

function judgeProcesses(
  processes: RunProcess[],
  lostFolder: boolean,
): Pick<Finding, "result" | "detail" | "detailStatement" | "pids"> {
  if (processes.length === 0)
    return { result: "cannot_tell", ...asDetail(findingSays(lostFolder ? "folderRemoved" : "noTrace")) };
  const live = processes.filter(({ alive }) => alive).slice(0, MOST_NAMED);
  if (live.length > 0) {
    const named = live.map(({ what, pid }) => `${what} (${pid})`).join(", ");
    return {
      result: "found",
      ...asDetail(findingSays("stillRunning", { processes: named })),
      pids: live.map(({ pid }) => pid),
    };
  }
  if (processes.every(({ alive }) => alive === false)) return { result: "absent" };
  return { result: "cannot_tell", ...asDetail(findingSays("ranElsewhere")) };
}
