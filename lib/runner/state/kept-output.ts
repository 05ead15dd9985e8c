import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { folderName } from "@/lib/runner/config/names";
import { bestEffort, ifThere, listIfThere, readIfThere } from "@/lib/runner/system/files";
import { jobFolder, type StoredJob } from "./period-folder";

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
    for (const file of latestFirst(job).slice(MOST_OUTPUTS - 1)) rmSync(file, { force: true });
    writeFileSync(fileOf(job, output.period, output.runId), JSON.stringify(output), { mode: 0o600 });
  });
}

/** Null if this host has none of that run. */
export function readKeptOutput(job: StoredJob, period: string, runId: string): string | null {
  return readOutput(fileOf(job, period, runId))?.text ?? null;
}

export function latestKeptOutput(job: StoredJob, period?: string): RunOutput | null {
  for (const file of latestFirst(job)) {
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

function latestFirst(job: StoredJob): string[] {
  return listIfThere(folderOf(job))
    .map((name) => path.join(folderOf(job), name))
    .map((file) => ({ file, writtenAt: ifThere(() => statSync(file).mtimeMs) ?? 0 }))
    .sort((one, other) => other.writtenAt - one.writtenAt)
    .map(({ file }) => file);
}

function folderOf(job: StoredJob): string {
  return path.join(jobFolder(job), "output");
}

function fileOf(job: StoredJob, period: string, runId: string): string {
  return path.join(folderOf(job), `${folderName(period)}-${folderName(runId)}.json`);
}
