import { existsSync } from "node:fs";
import path from "node:path";
import type { z } from "zod";
import { jobName } from "@/lib/base/fields";
import type { JobInput } from "@/lib/protocol/job-definition";
import { StatedError } from "@/lib/runner/system/cause-of";
import { runSays } from "@/lib/runner/system/run-says";
import { configSchema, type ConfigFile, type StageConfig, type DrillConfig } from "./config-schema";
import { jobKey } from "./names";
import { bareStages } from "./stage-lists";
import { rememberedJob, rememberedJobs, userStateDirectory, type Wrapping } from "./wrapped-job";
import { readYaml, type YamlSource } from "./yaml-source";

/** A job as this host knows it. */
export interface HostJob {
  name: string;
  /** The part that the server is told. It holds no command. */
  definition: JobInput;
  stages: StageConfig[];
  /** How many may run side by side. */
  stagesAtOnce?: number;
  directory: string;
  stateDirectory: string;
  env: Record<string, string>;
  sendLog: boolean;
  /** With the server out of reach: go on, or stop before the first write. Unset, it goes on if no other host runs it. */
  offline?: "run" | "hold";
  /** A path for the input probe, in which $RESUMEGATE_PERIOD stands for the period. */
  inputFile?: string;
  drill?: DrillConfig;
  /** Set where the job is one command, which marks its stages itself. `skips`: it leaves out those that it is told to. */
  wrapped?: Wrapping;
  /** Points at one of the job's settings in the file. */
  errorAt: YamlSource["errorAt"];
}

export interface Config {
  file: string;
  jobs: HostJob[];
}

export function loadConfig(configFile: string): Config {
  const file = path.resolve(configFile);
  const source = readYaml(file);
  const parsed = configSchema.safeParse(source.value);
  if (!parsed.success) throw explain(source, parsed.error.issues);
  checkJobNames(source, Object.keys(parsed.data.jobs));

  const folder = path.dirname(file);
  const stateDirectory = path.resolve(folder, parsed.data.stateDirectory ?? ".resumegate");
  const toHostJob = ([name, settings]: [string, ConfigFile["jobs"][string]]): HostJob => {
    const { stages, directory = ".", env = {}, sendLog = false, offline, ...rest } = settings;
    const { stagesAtOnce, inputFile, drill, ...definition } = rest;
    return {
      name: name.trim(),
      definition: { ...definition, stages: bareStages(stages) },
      stages,
      stagesAtOnce,
      directory: path.resolve(folder, directory),
      stateDirectory,
      env,
      sendLog,
      offline,
      inputFile,
      drill,
      errorAt: (setting, cause) => source.errorAt(["jobs", name, ...setting], cause),
    };
  };
  return { file, jobs: Object.entries(parsed.data.jobs).map(toHostJob) };
}

export function findJob({ file, jobs }: Config, name: string): HostJob {
  const job = jobs.find((candidate) => jobKey(candidate.name) === jobKey(name));
  if (job) return job;
  throw new StatedError(runSays("jobNotInFile", { file, job: name, jobs: jobs.map((each) => each.name).join(", ") }));
}

/** An unknown setting is told first, since a misspelt one is also why another is missing. */
function explain(source: YamlSource, issues: z.core.$ZodIssue[]): Error {
  const unknown = issues.find((issue) => issue.code === "unrecognized_keys");
  if (!unknown) return source.errorAt(issues[0]?.path ?? [], issues[0]?.message ?? "This is not valid.");
  const [key = ""] = unknown.keys;
  const isPersons = ["paused", "repeatSafe", "notepadReview", "worksOnPeriod", "restSafe"].includes(key);
  const cause = isPersons ? "A person sets this on the job's page, not in this file." : "There is no such setting.";
  return source.errorAt([...unknown.path, key], cause);
}

function checkJobNames(source: YamlSource, names: string[]): void {
  const seen = new Set<string>();
  for (const name of names) {
    const flaw = jobName.safeParse(name).error?.issues[0]?.message;
    if (flaw) throw source.errorAt(["jobs", name], flaw);
    if (seen.has(jobKey(name))) throw source.errorAt(["jobs", name], "Two jobs have the same name.");
    seen.add(jobKey(name));
  }
}

export const DEFAULT_CONFIG_FILE = "resumegate.yaml";

/** A file that was named has to be there. The default one need not, on a host that only wraps commands. */
function fileToRead(configFile: string | undefined): string | null {
  return configFile ?? (existsSync(DEFAULT_CONFIG_FILE) ? DEFAULT_CONFIG_FILE : null);
}

/** The file's job, else a wrapped job that this host remembers. */
export function findHostJob(configFile: string | undefined, name: string): HostJob {
  const file = fileToRead(configFile);
  const config = file === null ? null : loadConfig(file);
  const job =
    config?.jobs.find((each) => jobKey(each.name) === jobKey(name)) ?? rememberedJob(name, userStateDirectory());
  if (job) return job;
  if (config) return findJob(config, name);
  throw new StatedError(runSays("jobNotOnHost", { job: name }));
}

/** The jobs of a file that was named; else those of the default file and every wrapped one. */
export function listHostJobs(configFile: string | undefined): HostJob[] {
  const file = fileToRead(configFile);
  const inFile = file === null ? [] : loadConfig(file).jobs;
  if (configFile !== undefined) return inFile;
  const known = new Set(inFile.map((job) => jobKey(job.name)));
  return [...inFile, ...rememberedJobs(userStateDirectory()).filter((job) => !known.has(jobKey(job.name)))];
}
