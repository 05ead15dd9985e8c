import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { folderName } from "@/lib/runner/config/names";
import { bestEffort, ifThere, listIfThere, readIfThere } from "@/lib/runner/system/files";
import { jobFolder, periodRoot, type StoredJob } from "./period-folder";

/** Older ones move into their periods' folders, and so stay for as long as those do. */
const MOST_OUTPUTS = 100;

/** The end of what one failed run printed. */
export interface RunOutput {
  period: string;
  runId: string;
  text: string;
}

/** A full disk costs only the output. */
export function keepOutput(job: StoredJob, output: RunOutput): void {
  bestEffort(() => {
    mkdirSync(folderOf(job), { recursive: true, mode: 0o700 });
    for (const file of latestFirst(folderOf(job)).slice(MOST_OUTPUTS - 1)) putAway(job, file);
    writeFileSync(fileOf(job, output.period, output.runId), JSON.stringify(output), { mode: 0o600 });
  });
}

function putAway(job: StoredJob, file: string): void {
  const period = readOutput(file)?.period;
  const folder = period === undefined ? null : olderFolderOf(job, period);
  if (!folder || !existsSync(path.dirname(folder))) return rmSync(file, { force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  ifThere(() => renameSync(file, path.join(folder, path.basename(file))));
}

/** Null if this host has none of that run. */
export function readKeptOutput(job: StoredJob, period: string, runId: string): string | null {
  const file = fileOf(job, period, runId);
  return (readOutput(file) ?? readOutput(path.join(olderFolderOf(job, period), path.basename(file))))?.text ?? null;
}

export function latestKeptOutput(job: StoredJob, period?: string): RunOutput | null {
  const folders = period === undefined ? [folderOf(job)] : [folderOf(job), olderFolderOf(job, period)];
  for (const file of folders.flatMap(latestFirst)) {
    const output = readOutput(file);
    if (output && (period === undefined || output.period === period)) return output;
  }
  return null;
}

function readOutput(file: string): RunOutput | null {
  const text = readIfThere(file);
  try {
    return JSON.parse(text ?? "null") as RunOutput | null;
  } catch {
    // A full disk has cut it short.
    return null;
  }
}

function latestFirst(folder: string): string[] {
  return listIfThere(folder)
    .map((name) => path.join(folder, name))
    .map((file) => ({ file, writtenAt: ifThere(() => statSync(file).mtimeMs) ?? 0 }))
    .sort((one, other) => other.writtenAt - one.writtenAt)
    .map(({ file }) => file);
}

function folderOf(job: StoredJob): string {
  return path.join(jobFolder(job), "output");
}

function olderFolderOf(job: StoredJob, period: string): string {
  return path.join(periodRoot(job, period), "output");
}

function fileOf(job: StoredJob, period: string, runId: string): string {
  return path.join(folderOf(job), `${folderName(period)}-${folderName(runId)}.json`);
}
