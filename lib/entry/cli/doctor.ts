import { listHostJobs, type HostJob } from "@/lib/runner/config/load-config";
import { error, ok, examineJob, examineStateFolder, examineServer, type Diagnosis } from "@/lib/runner/setup/examine";
import { causeOf } from "@/lib/runner/system/cause-of";
import { printLine } from "@/lib/runner/system/terminal";

export async function doctor(options: { config?: string }): Promise<number> {
  const counts = { ok: 0, warning: 0, error: 0 };
  for await (const { level, text } of examine(options.config)) {
    counts[level] += 1;
    printLine(`${level.padEnd(8)} ${text}`);
  }
  printLine(`Errors: ${counts.error}. Warnings: ${counts.warning}.`);
  return counts.error > 0 ? 1 : 0;
}

async function* examine(configFile: string | undefined): AsyncGenerator<Diagnosis> {
  let jobs: HostJob[] = [];
  try {
    jobs = listHostJobs(configFile);
    yield jobs.length > 0
      ? ok(`This host's jobs: ${jobs.map(({ name }) => name).join(", ")}.`)
      : error("There is no resumegate.yaml here, and no wrapped job. Run resumegate init, or give --config FILE.");
  } catch (flaw) {
    yield error(causeOf(flaw));
  }
  for (const job of jobs) yield* examineJob(job, process.env);
  for (const folder of new Set(jobs.map((job) => job.stateDirectory))) yield examineStateFolder(folder);
  yield* examineServer(process.env, jobs);
}
