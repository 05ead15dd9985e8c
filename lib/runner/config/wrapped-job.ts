import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import type { JobInput } from "@/lib/protocol/job-definition";
import type { Stage } from "@/lib/rules/decision/stages";
import type { Environment } from "@/lib/runner/system/environment";
import { listIfThere, readIfThere, replaceFile } from "@/lib/runner/system/files";
import type { StageConfig } from "./config-schema";
import type { HostJob } from "./load-config";
import { folderName, jobKey } from "./names";
import { bareStages } from "./stage-lists";

/** A wrapped job, as its command line gives it. */
export interface Wrapping {
  name: string;
  command: string[];
  directory: string;
  stages: (Stage & { check?: string })[];
  definition: JobInput;
  skips: boolean;
  offline?: HostJob["offline"];
  sendLog: boolean;
  output?: StageConfig["output"];
  timeoutSeconds?: number;
  okExit?: number[];
  skipExit?: number[];
  /** Its line's tests decide whether there is work. Otherwise they may be checks, whose "no" is a failure. */
  guards?: boolean;
}

const FLAGS: Record<string, string> = {
  cron: "--cron",
  timeZone: "--time-zone",
  offset: "--period",
  needs: "--needs",
  owner: "--owner",
  runbook: "--runbook",
};

export function userStateDirectory(env: Environment = process.env): string {
  if (env.RESUMEGATE_STATE_DIR) return path.resolve(env.RESUMEGATE_STATE_DIR);
  // Not XDG_STATE_HOME: cron does not set it, and a login shell would then look in another folder than the job.
  return path.join(homedir(), ".local", "state", "resumegate");
}

export function wrappedJob(wrapping: Wrapping, stateDirectory: string): HostJob {
  const { name, command, directory, stages, offline, sendLog, output, timeoutSeconds, okExit, skipExit } = wrapping;
  return {
    name,
    definition: { ...wrapping.definition, stages: bareStages(stages) },
    stages: stages.map((stage) => ({ ...stage, run: command, output, timeoutSeconds, okExit, skipExit })),
    directory,
    stateDirectory,
    env: {},
    sendLog,
    offline,
    wrapped: wrapping,
    errorAt: (setting, cause) => new Error(`${FLAGS[String(setting.at(-1))] ?? setting.join(".")}: ${cause}`),
  };
}

export function remember(wrapping: Wrapping, stateDirectory: string): void {
  const file = fileOf(stateDirectory, wrapping.name);
  const text = JSON.stringify(wrapping, null, 2);
  if (readIfThere(file) === text) return;
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, text);
}

export function rememberedJob(name: string, stateDirectory: string): HostJob | null {
  return readJobFile(fileOf(stateDirectory, name), stateDirectory);
}

export function rememberedJobs(stateDirectory: string): HostJob[] {
  const folder = path.join(stateDirectory, "wrapped");
  const names = listIfThere(folder).filter((name) => name.endsWith(".json"));
  return names.flatMap((name) => readJobFile(path.join(folder, name), stateDirectory) ?? []);
}

function readJobFile(file: string, stateDirectory: string): HostJob | null {
  const text = readIfThere(file);
  try {
    return text === null ? null : wrappedJob(JSON.parse(text) as Wrapping, stateDirectory);
  } catch (error) {
    throw new Error(`${file} is damaged. The job's next run writes it again.`, { cause: error });
  }
}

function fileOf(stateDirectory: string, name: string): string {
  return path.join(stateDirectory, "wrapped", `${folderName(jobKey(name))}.json`);
}
