import { listHostJobs } from "@/lib/runner/config/load-config";
import { userStateDirectory } from "@/lib/runner/config/wrapped-job";
import { flushJournals } from "@/lib/runner/reporting/deliver";
import { EXIT_CODES } from "./program";
import { thisHost } from "./this-host";

export async function flush(options: { config?: string }): Promise<number> {
  const host = thisHost();
  const directories = new Set(listHostJobs(options.config).map((job) => job.stateDirectory));
  if (options.config === undefined) directories.add(userStateDirectory());

  let complete = true;
  for (const directory of directories) {
    const { taken, rejected, failures } = await flushJournals(host, directory);
    if (taken > 0) host.say(`Sent ${taken} ${taken === 1 ? "record" : "records"} from ${directory}`);
    for (const failure of failures) host.say(`Some records in ${directory} could not be sent. ${failure}`);
    complete &&= rejected + failures.length === 0;
  }
  return complete ? EXIT_CODES.finished : EXIT_CODES.error;
}
