import { rmSync } from "node:fs";
import path from "node:path";
import { causeOf } from "@/lib/runner/cause-of";
import { listIfThere, readLines } from "@/lib/runner/durable-files";
import type { Host } from "@/lib/runner/host";
import { isAlive } from "@/lib/runner/live-stages";
import { patience } from "@/lib/runner/patience";
import { deliver } from "./deliver";
import { journalFile, outboxOf, readJournal, type Slip } from "./journal-file";
import { sendUnsentDefinition } from "./known-job";

const MOST_FAILURES = 3;

export interface Flushed {
  taken: number;
  rejected: number;
  /** Why some records still wait. */
  failures: string[];
}

/** Sends what waits for every job in a state folder. It never throws over a record. */
export function flushJournals(host: Host, stateDirectory: string): Promise<Flushed> {
  const jobs = path.join(stateDirectory, "jobs");
  return flushJobs(host, ...listIfThere(jobs).map((name) => path.join(jobs, name)));
}

/** Any number of processes may do this at once, because the server takes a record twice as once. */
export async function flushJobs(host: Host, ...jobFolders: string[]): Promise<Flushed> {
  const flushed: Flushed = { taken: 0, rejected: 0, failures: [] };
  for (const folder of jobFolders) {
    const failures: string[] = [];
    const fail = (error: unknown): void => void failures.push(causeOf(error));
    const flushAll = async (): Promise<void> => {
      for (const name of listIfThere(outboxOf(folder))) {
        // One journal's trouble holds up no other, but several in a row are the server's.
        if (failures.length < MOST_FAILURES) await flushRun(host, folder, name, flushed).catch(fail);
      }
    };
    await flushAll().catch(fail);
    flushed.failures = [...new Set([...flushed.failures, ...failures])];
  }
  return flushed;
}

async function flushRun(host: Host, jobFolder: string, slipName: string, flushed: Flushed): Promise<void> {
  const slipFile = path.join(outboxOf(jobFolder), slipName);
  const [slip] = readLines<Slip>(slipFile);
  if (!slip) return;
  // Asked first, or the runner could add a record after the reading and then end.
  const runnerGone = isAlive(slip.runner) === false;
  const file = journalFile(jobFolder, slip);
  const { entries, unsent } = readJournal(file);

  const briefly = patience(host, "brief");
  if (unsent.length > 0) await sendUnsentDefinition(host, jobFolder, briefly);
  await deliver(
    {
      host,
      file,
      post: (body) => host.server.call("POST", "/records", { ...briefly, body }),
      onSettled: (settled, how) => void (flushed[how] += settled.length),
    },
    unsent,
  );
  if (runnerGone || entries.some(({ record }) => record.status !== "running")) rmSync(slipFile, { force: true });
}
