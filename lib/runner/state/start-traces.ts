import { appendFileSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { bestEffort, listIfThere, readLines } from "@/lib/runner/system/files";
import { hasEnded, journalFile, readJournal } from "./journal";
import { deadFolder, jobFolder, periodFolder, startingFolder, type StoredJob } from "./period-folder";
import { findProcessesByRunId, identityOf, isAlive, liveStage, type Identity } from "./process-markers";

// A runner removes its trace when its run has ended. One that is left behind is how the next start, and a probe, learn
// that a runner was killed or that the host went down.

const UNREPORTED = ".jsonl";
const MOST_TRACES = 100;

export interface Trace extends Identity {
  runId: string;
  period?: string;
}

export interface StartTrace {
  namePeriod(period: string): void;
  remove(): void;
}

const fileOf = (job: StoredJob, runId: string): string => path.join(startingFolder(job), `${runId}${UNREPORTED}`);

export function traceStart(job: StoredJob, runId: string): StartTrace {
  const file = fileOf(job, runId);
  const identity = identityOf(process.pid);
  const write = (period?: string): void =>
    void bestEffort(() => {
      mkdirSync(path.dirname(file), { recursive: true });
      appendFileSync(file, `\n${JSON.stringify({ runId, period, ...identity } satisfies Trace)}`);
    });
  write();
  return { namePeriod: write, remove: () => void bestEffort(() => rmSync(file)) };
}

export function readTrace(file: string): Trace | undefined {
  return readLines<Trace>(file).at(-1);
}

/** Those of the starts that are going on, and of dead ones that the server has not been told of. */
export function latestTraces(job: StoredJob): Trace[] {
  return listIfThere(startingFolder(job))
    .filter((name) => name.endsWith(UNREPORTED))
    .slice(-MOST_TRACES)
    .flatMap((name) => readTrace(path.join(startingFolder(job), name)) ?? []);
}

/** The job's runs that began on this host, did not end, and have no process left. */
export async function findDeadRuns(job: StoredJob): Promise<string[]> {
  const orphans = latestTraces(job).filter((trace) => isAlive(trace) === false);
  if (orphans.length === 0) return [];

  const unmarked = await findProcessesByRunId(orphans.map(({ runId }) => runId));
  return orphans.flatMap(({ runId, period }) => {
    if (period && hasEnded(readJournal(journalFile(jobFolder(job), { job: job.name, period, runId })))) {
      markReported(job, [runId]);
      return [];
    }
    const lives = unmarked.some((each) => each.runId === runId) || (period && liveStage(periodFolder(job, period)));
    return lives ? [] : runId;
  });
}

/** The trace stays for the probes, in a folder that no start reads. */
export function moveToDead(job: StoredJob, file: string): void {
  bestEffort(() => {
    mkdirSync(deadFolder(job), { recursive: true });
    renameSync(file, path.join(deadFolder(job), path.basename(file, ".reported")));
  });
}

export function markReported(job: StoredJob, runIds: string[]): void {
  for (const runId of runIds) moveToDead(job, fileOf(job, runId));
}
