import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { causeOf } from "./cause-of";
import { jobKey } from "./names";

/** What this host keeps for one job and period. It outlives the run, so that a resume can reuse finished work. */
export interface PeriodFolder {
  /** The stages' own. */
  work: string;
  /** One report file per run and stage. */
  reports: string;
  /** For each run, the processes that it has had. */
  running: string;
}

export function openPeriodFolder(job: { name: string; stateDirectory: string }, period: string): PeriodFolder {
  const root = path.join(job.stateDirectory, "jobs", folderName(jobKey(job.name)), folderName(period));
  const folder = {
    work: path.join(root, "work"),
    reports: path.join(root, "reports"),
    running: path.join(root, "running"),
  };
  try {
    for (const part of Object.values(folder)) mkdirSync(part, { recursive: true });
  } catch (error) {
    throw new Error(`The work folder could not be made (${causeOf(error)}).`, { cause: error });
  }
  return folder;
}

/** One harmless path segment for any text: a readable start, and a hash that keeps like names apart. */
export function folderName(name: string): string {
  const readable = name.replace(/[^\w-]/g, "_").slice(0, 40);
  return `${readable}-${createHash("sha256").update(name).digest("hex").slice(0, 12)}`;
}
