import { findHostJob, type HostJob } from "@/lib/runner/config/load-config";
import { keepJobNames } from "@/lib/runner/state/known-job";

/** This host's job for one of the server's, under the latest of its names that the host has. */
export function findJobByNames(configFile: string | undefined, names: string[]): HostJob {
  let firstError: unknown;
  for (const name of names.toReversed()) {
    try {
      const job = findHostJob(configFile, name);
      keepJobNames(job, names);
      return job;
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError;
}
