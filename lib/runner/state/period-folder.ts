import { mkdirSync } from "node:fs";
import path from "node:path";
import { jobKey, folderName } from "@/lib/runner/config/names";
import { StatedError, causeOf } from "@/lib/runner/system/cause-of";
import { runSays } from "@/lib/runner/system/run-says";

/** What this host keeps for one job and period. It outlives the run, so that a resume can reuse finished work. */
export interface PeriodFolder {
  /** The stages' own. */
  work: string;
  /** One report file per run and stage. */
  reports: string;
  /** For each run, the processes that it has had. */
  running: string;
  /** A file: for each run, its stages that found nothing to do. */
  noWork: string;
  /** Shared by the job's periods: a trace of each runner, from before it knows its period until its run has ended. */
  starting: string;
  /** Shared too: the traces of dead runners that the server has been told of. */
  dead: string;
}

export interface StoredJob {
  name: string;
  stateDirectory: string;
}

export function jobFolder(job: StoredJob): string {
  return path.join(job.stateDirectory, "jobs", folderName(jobKey(job.name)));
}

export function periodRoot(job: StoredJob, period: string): string {
  return path.join(jobFolder(job), folderName(period));
}

/** Its paths, whether or not they exist. */
export function periodFolder(job: StoredJob, period: string): PeriodFolder {
  const root = periodRoot(job, period);
  return {
    work: path.join(root, "work"),
    reports: path.join(root, "reports"),
    running: path.join(root, "running"),
    noWork: path.join(root, "no-work"),
    starting: startingFolder(job),
    dead: deadFolder(job),
  };
}

export function openPeriodFolder(job: StoredJob, period: string): PeriodFolder {
  const folder = periodFolder(job, period);
  try {
    for (const part of [folder.work, folder.reports, folder.running, folder.starting])
      mkdirSync(part, { recursive: true });
  } catch (error) {
    throw new StatedError(runSays("noWorkFolder", { why: causeOf(error) }), { cause: error });
  }
  return folder;
}

export function deadFolder(job: StoredJob): string {
  return path.join(jobFolder(job), "dead");
}

export function startingFolder(job: StoredJob): string {
  return path.join(jobFolder(job), "starting");
}
