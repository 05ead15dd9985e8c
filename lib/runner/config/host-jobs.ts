import { existsSync } from "node:fs";
import { findJob, loadConfig, type HostJob } from "./load-config";
import { jobKey } from "./names";
import { rememberedJob, rememberedJobs, userStateDirectory } from "./wrapped-job";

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
  throw new Error(
    `This host has no job "${name}": there is no ${DEFAULT_CONFIG_FILE} in this folder, and this user has wrapped ` +
      "no command under that name. Run this in the job's folder, give --config FILE, or be the user who runs the job.",
  );
}

/** The jobs of a file that was named; else those of the default file and every wrapped one. */
export function listHostJobs(configFile: string | undefined): HostJob[] {
  const file = fileToRead(configFile);
  const inFile = file === null ? [] : loadConfig(file).jobs;
  if (configFile !== undefined) return inFile;
  const known = new Set(inFile.map((job) => jobKey(job.name)));
  return [...inFile, ...rememberedJobs(userStateDirectory()).filter((job) => !known.has(jobKey(job.name)))];
}
