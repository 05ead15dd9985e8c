import { lstatSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { folderName } from "@/lib/runner/config/names";
import { keepKnownJob, readKnownJob, withLatestPeriod } from "@/lib/runner/state/known-job";

const within = (folder: string): string[] => readdirSync(folder, { recursive: true, encoding: "utf8" });

export function jobFolderIn(stateDirectory: string, job: string): string {
  return path.join(stateDirectory, "jobs", folderName(job));
}

export function periodFolders(jobFolder: string): string[] {
  return readdirSync(jobFolder).filter((name) => /-[0-9a-f]{12}$/.test(name));
}

/** The room that a folder takes on its disk. */
export function sizeOf(folder: string): { bytes: number; inodes: number } {
  const blocks = within(folder).map((name) => lstatSync(path.join(folder, name)).blocks);
  return { bytes: blocks.reduce((sum, count) => sum + count, 0) * 512, inodes: blocks.length };
}

/**
 * Makes a long history from one real run, by copying all that it has left in the job's folder. Each copy has one of
 * these periods, and a run ID of an earlier minute. A null period stands for the run's ID, as with no schedule.
 */
export function copyRun(jobFolder: string, seed: string, periods: (string | null)[]): void {
  const [journal = ""] = readdirSync(path.join(jobFolder, folderName(seed), "journal"));
  const seedId = path.basename(journal, ".jsonl");
  const originals = within(jobFolder)
    .filter((name) => name.startsWith(folderName(seed)) || name.includes(seedId))
    .sort()
    .map((name) => {
      const file = path.join(jobFolder, name);
      return { name, text: lstatSync(file).isDirectory() ? null : readFileSync(file, "utf8") };
    });
  const firstAt = Date.now() - (periods.length + 1) * 60_000;
  let known = readKnownJob(jobFolder);
  for (const [index, given] of periods.entries()) {
    const time = new Date(firstAt + index * 60_000).toISOString().replace(/[-:]|\.\d+/g, "");
    const runId = `${time}-${seedId.slice(-8)}`;
    const period = given ?? runId;
    known = withLatestPeriod(known, period);
    for (const { name, text } of originals) {
      const copy = path.join(jobFolder, name.replace(folderName(seed), folderName(period)).replace(seedId, runId));
      if (text === null) mkdirSync(copy);
      else writeFileSync(copy, text.replaceAll(seedId, runId).replaceAll(JSON.stringify(seed), JSON.stringify(period)));
    }
  }
  keepKnownJob(jobFolder, known);
}

export const numbered = (count: number, prefix = "batch"): string[] =>
  Array.from({ length: count }, (_, index) => `${prefix} ${index + 1}`);
