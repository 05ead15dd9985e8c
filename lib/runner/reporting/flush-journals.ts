import { rmSync } from "node:fs";
import path from "node:path";
import { chunks } from "@/lib/base/collections";
import type { Host } from "@/lib/runner/config/host";
import { patience } from "@/lib/runner/config/patience";
import type { Patience } from "@/lib/runner/server/server-client";
import {
  hasEnded,
  journalFile,
  outboxOf,
  readJournal,
  type RunJournal,
  type Slip,
} from "@/lib/runner/state/journal-file";
import { sendUnsentDefinition } from "@/lib/runner/state/known-job";
import { isAlive } from "@/lib/runner/state/live-stages";
import { causeOf } from "@/lib/runner/system/cause-of";
import { listIfThere, readLines } from "@/lib/runner/system/durable-files";
import { deliver, type Delivery } from "./deliver";

const MOST_FAILURES = 3;
const RUNS_AT_ONCE = 100;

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
  const all: Flushed = { taken: 0, rejected: 0, failures: [] };
  for (const folder of jobFolders) {
    const { taken, rejected, failures } = await flushRuns(host, folder, (slips) => slips);
    all.taken += taken;
    all.rejected += rejected;
    all.failures = [...new Set([...all.failures, ...failures])];
  }
  return all;
}

/** Sends some of one job's waiting runs. `choose` gets the names of their slips, oldest first. */
export async function flushRuns(
  host: Host,
  jobFolder: string,
  choose: (slips: string[]) => string[],
  waiting: Patience = patience(host, "brief"),
): Promise<Flushed> {
  const flushed: Flushed = { taken: 0, rejected: 0, failures: [] };
  const delivery = deliveryOf(host, waiting, (settled, how) => void (flushed[how] += settled.length));
  const send = async (slips: string[]): Promise<void> => {
    if (flushed.failures.length >= MOST_FAILURES) return;
    try {
      const runs = slips.flatMap((name) => readWaitingRun(jobFolder, name) ?? []);
      const entries = runs.flatMap(({ journal: { file, unsent } }) => unsent.map((entry) => ({ ...entry, file })));
      if (entries.length > 0) await sendUnsentDefinition(host, jobFolder, waiting);
      await deliver(delivery, entries);
      for (const { slipFile, isOver } of runs) if (isOver) rmSync(slipFile, { force: true });
    } catch (error) {
      // With no answer at all, the next runs would fare no better.
      if ((error as Error).cause) throw error;
      // One journal's trouble holds up no other, but several in a row are the server's.
      if (slips.length === 1) flushed.failures.push(causeOf(error));
      else for (const slip of slips) await send([slip]);
    }
  };
  try {
    for (const slips of chunks(choose(listIfThere(outboxOf(jobFolder))), RUNS_AT_ONCE)) await send(slips);
  } catch (error) {
    flushed.failures.push(causeOf(error));
  }
  return { ...flushed, failures: [...new Set(flushed.failures)] };
}

/** Sends these runs whole, also what the server had taken before. It throws if the server does not take them. */
export function sendAgain(host: Host, journals: RunJournal[], waiting = patience(host, "brief")): Promise<void> {
  const entries = journals.flatMap(({ file, entries }) => entries.map((entry) => ({ ...entry, file })));
  return deliver(
    deliveryOf(host, waiting, () => undefined),
    entries,
  );
}

function deliveryOf(host: Host, waiting: Patience, onSettled: Delivery["onSettled"]): Delivery {
  return { host, onSettled, post: (body) => host.server.call("POST", "/records", { ...waiting, body }) };
}

function readWaitingRun(
  jobFolder: string,
  slipName: string,
): { slipFile: string; journal: RunJournal; isOver: boolean } | null {
  const slipFile = path.join(outboxOf(jobFolder), slipName);
  const [slip] = readLines<Slip>(slipFile);
  if (!slip) return null;
  // Asked first, or the runner could add a record after the reading and then end.
  const runnerGone = isAlive(slip.runner) === false;
  const journal = readJournal(journalFile(jobFolder, slip));
  return { slipFile, journal, isOver: runnerGone || hasEnded(journal) };
}
