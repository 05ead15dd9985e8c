import { listHostJobs } from "@/lib/runner/config/load-config";
import { userStateDirectory } from "@/lib/runner/config/wrapped-job";
import { flushJournals } from "@/lib/runner/reporting/deliver";
import { isRefused } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import { tidyWholeJob } from "@/lib/runner/tidy/tidy-job";
import { EXIT_CODES } from "./program";
import { thisHost } from "./this-host";

export async function flush(options: { config?: string }): Promise<number> {
  const host = thisHost();
  const jobs = listHostJobs(options.config);
  const directories = new Set(jobs.map((job) => job.stateDirectory));
  if (options.config === undefined) directories.add(userStateDirectory());

  let complete = true;
  for (const directory of directories) {
    const { taken, rejected, failures } = await flushJournals(host, directory);
    if (taken > 0) host.say(`Sent ${taken} ${taken === 1 ? "record" : "records"} from ${directory}`);
    for (const failure of failures) host.say(`Some records in ${directory} could not be sent. ${failure}`);
    complete &&= rejected + failures.length === 0;
  }
  for (const job of complete ? jobs : []) {
    try {
      const count = await tidyWholeJob(host, job);
      if (count > 0)
        host.say(`Removed the folders of ${count} settled ${count === 1 ? "period" : "periods"} of ${job.name}`);
    } catch (error) {
      // The job may have been deleted, or have a token of its own.
      if (!isRefused(error, 403, 404)) host.say(`Warning: the settled periods of ${job.name} stay. ${causeOf(error)}`);
    }
  }
  return complete ? EXIT_CODES.finished : EXIT_CODES.error;
}
