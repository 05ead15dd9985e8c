import { appendFileSync, lstatSync, rmSync } from "node:fs";
import path from "node:path";
import { groupBy, chunks } from "@/lib/base/collections";
import { asNotes, shorten } from "@/lib/base/statement";
import { retryPolicy, type Host } from "@/lib/runner/config/host";
import { OutOfReach, Refused, isRefused, type RetryPolicy } from "@/lib/runner/server/server-client";
import {
  hasEnded,
  journalFile,
  outboxOf,
  readJournal,
  type Entry,
  type JournalLine,
  type RunRecord,
  type RunJournal,
  type OutboxPointer,
} from "@/lib/runner/state/journal";
import { sendUnsentDefinition } from "@/lib/runner/state/known-job";
import { isAlive } from "@/lib/runner/state/process-markers";
import { causeOf } from "@/lib/runner/system/cause-of";
import { appendLine, bestEffort, listIfThere, readLines } from "@/lib/runner/system/files";
import { runSays } from "@/lib/runner/system/run-says";
import { ITEM_CHANGES, sendItemJournal, sendShortItemJournals, type PostChanges } from "./item-sender";

const MOST_RECORDS = 500;
const MOST_CHARACTERS = 250_000;

/** An entry, and the journal that it is in. */
export interface FiledEntry extends Entry {
  file: string;
}

export interface Delivery {
  host: Pick<Host, "say">;
  post(records: RunRecord[]): Promise<unknown>;
  onSettled(entries: FiledEntry[], how: "taken" | "rejected"): void;
}

/** Sending this record again would not help. A refused token is not that: a better one may come. */
export function isRejection(error: unknown): error is Refused {
  // A proxy's limit on size counts too.
  return (error instanceof Refused && error.status === 413) || isRefused(error, 400, 409);
}

/** Sends entries in order, of any number of runs. It throws at the first that the server neither takes nor rejects. */
export async function deliver(delivery: Delivery, entries: FiledEntry[]): Promise<void> {
  for (const batch of batches(entries)) await deliverBatch(delivery, batch);
}

/** Not synced: if this line is lost, the records are sent again, which is harmless. */
export function noteSettled(entries: FiledEntry[]): void {
  for (const [file, some] of groupBy(entries, (entry) => entry.file)) {
    const line: JournalLine = { settled: some.map(({ number }) => number) };
    bestEffort(() => appendFileSync(file, `\n${JSON.stringify(line)}`, { mode: 0o600 }));
  }
}

/** How far the run came, with none of the job's own words. Without effects, the server assumes the worst of its stage. */
export function outline(record: RunRecord, why: string): RunRecord {
  const { job, period, runId, orderId, status, startedAt, lastSeenAt } = record;
  const { lastStage, failedStage, stageStates, stages } = record;
  const progress = { lastStage, failedStage, stageStates, stages };
  const notes = asNotes([shorten(runSays("outline", { why }), 2000)]);
  return { job, period, runId, orderId, status, startedAt, lastSeenAt, ...progress, ...notes };
}

async function deliverBatch(delivery: Delivery, batch: FiledEntry[]): Promise<void> {
  try {
    await delivery.post(batch.map(({ record }) => record));
  } catch (error) {
    if (!isRejection(error)) throw error;
    if (batch.length === 1) return setAside(delivery, batch[0] as FiledEntry, error.message);
    // One bad record fails its whole batch, and so does a proxy's limit on size.
    for (const half of halves(batch)) await deliverBatch(delivery, half);
    return;
  }
  noteSettled(batch);
  delivery.onSettled(batch, "taken");
}

async function setAside({ host, post, onSettled }: Delivery, entry: FiledEntry, why: string): Promise<void> {
  const { file } = entry;
  await post([outline(entry.record, why)]).catch((error: unknown) => {
    if (!isRejection(error)) throw error;
  });
  bestEffort(() => appendLine(file, { settled: [entry.number], rejected: why }));
  host.say(`The server rejected record ${entry.number} of run ${entry.record.runId}, which stays in ${file}. ${why}`);
  onSettled([entry], "rejected");
}

const halves = <Item>(items: Item[]): Item[][] => chunks(items, Math.ceil(items.length / 2) || 1);

function batches(entries: FiledEntry[]): FiledEntry[][] {
  const all: FiledEntry[][] = [];
  let characters = 0;
  for (const entry of entries) {
    const [last, size] = [all.at(-1), JSON.stringify(entry.record).length];
    const fits = last && last.length < MOST_RECORDS && characters + size <= MOST_CHARACTERS;
    if (fits) last.push(entry);
    else all.push([entry]);
    characters = fits ? characters + size : size;
  }
  return all;
}

const MOST_FAILURES = 3;
/** Most runs have two records. */
const RUNS_AT_ONCE = MOST_RECORDS / 2;

interface Flushed {
  taken: number;
  rejected: number;
  /** Why some records still wait. */
  failures: string[];
}

/** Sends what waits for every job in a state folder. It never throws over a record. */
export function flushJournals(host: Host, stateDirectory: string): Promise<Flushed> {
  const jobs = path.join(stateDirectory, "jobs");
  const folders = listIfThere(jobs).map((name) => path.join(jobs, name));
  // A renamed job's folder is a link to its first one.
  return flushJobs(host, ...folders.filter((folder) => !lstatSync(folder).isSymbolicLink()));
}

/** Any number of processes may do this at once, because the server takes a record twice as once. */
export async function flushJobs(host: Host, ...jobFolders: string[]): Promise<Flushed> {
  const all: Flushed = { taken: 0, rejected: 0, failures: [] };
  for (const folder of jobFolders) {
    const { taken, rejected, failures } = await flushRuns(host, folder, (pointers) => pointers);
    all.taken += taken;
    all.rejected += rejected;
    all.failures = [...new Set([...all.failures, ...failures])];
  }
  return all;
}

/** Sends some of one job's waiting runs. `choose` gets the names of their pointers, oldest first. */
export async function flushRuns(
  host: Host,
  jobFolder: string,
  choose: (pointers: string[]) => string[],
  waiting: RetryPolicy = retryPolicy(host, "brief"),
): Promise<Flushed> {
  const flushed: Flushed = { taken: 0, rejected: 0, failures: [] };
  const delivery = deliveryOf(host, waiting, (settled, how) => void (flushed[how] += settled.length));
  const sendRuns = async (pointers: string[]): Promise<void> => {
    const runs = pointers.flatMap((name) => readWaitingRun(jobFolder, name) ?? []);
    const entries = runs.flatMap(({ journal: { file, unsent } }) => unsent.map((entry) => ({ ...entry, file })));
    if (entries.length > 0) await sendUnsentDefinition(host, jobFolder, waiting);
    await sendShortItemJournals(
      (some) => host.server.call("POST", "/items/backlog", { ...waiting, body: { runs: some } }),
      jobFolder,
      runs.flatMap(({ journal }) => (hasEnded(journal) ? journal.runId : [])),
    );
    for (const { journal } of runs) await sendItems(host, jobFolder, journal, waiting);
    await deliver(delivery, entries);
    for (const { pointerFile, isOver } of runs) if (isOver) rmSync(pointerFile, { force: true });
  };
  // One journal's trouble holds up no other, but several failed requests in a row are the server's.
  let failedInARow = 0;
  const send = async (pointers: string[]): Promise<void> => {
    if (pointers.length === 0 || failedInARow >= MOST_FAILURES) return;
    try {
      await sendRuns(pointers);
      failedInARow = 0;
    } catch (error) {
      // With no answer at all, the next runs would fare no better.
      if ((error as Error).cause) throw error;
      if (pointers.length === 1) {
        flushed.failures.push(causeOf(error));
        if (error instanceof OutOfReach || error instanceof Refused) failedInARow += 1;
        return;
      }
      // Halves are worth trying only once the server has taken something.
      const rest = [...pointers];
      do await send(rest.splice(0, 1));
      while (failedInARow > 0 && rest.length > 0);
      for (const half of halves(rest)) await send(half);
    }
  };
  try {
    for (const pointers of chunks(choose(listIfThere(outboxOf(jobFolder))), RUNS_AT_ONCE)) await send(pointers);
  } catch (error) {
    flushed.failures.push(causeOf(error));
  }
  return { ...flushed, failures: [...new Set(flushed.failures)] };
}

/** Sends these runs whole, also what the server had taken before. It throws if the server does not take them. */
export async function sendAgain(host: Host, jobFolder: string, journals: RunJournal[]): Promise<void> {
  const waiting = retryPolicy(host, "brief");
  for (const journal of journals) await sendItems(host, jobFolder, journal, waiting, true);
  const entries = journals.flatMap(({ file, entries }) => entries.map((entry) => ({ ...entry, file })));
  return deliver(
    deliveryOf(host, waiting, () => undefined),
    entries,
  );
}

/** Before the run's records, or the server would judge its end by items that are out of date. */
function sendItems(
  host: Host,
  jobFolder: string,
  journal: RunJournal,
  waiting: RetryPolicy,
  again = false,
): Promise<void> {
  const post: PostChanges = (body) => host.server.call("POST", ITEM_CHANGES, { ...waiting, body });
  return sendItemJournal(post, jobFolder, { runId: journal.runId, hasEnded: hasEnded(journal), again });
}

function deliveryOf(host: Host, waiting: RetryPolicy, onSettled: Delivery["onSettled"]): Delivery {
  return { host, onSettled, post: (body) => host.server.call("POST", "/records", { ...waiting, body }) };
}

function readWaitingRun(
  jobFolder: string,
  pointerName: string,
): { pointerFile: string; journal: RunJournal; isOver: boolean } | null {
  const pointerFile = path.join(outboxOf(jobFolder), pointerName);
  const [pointer] = readLines<OutboxPointer>(pointerFile);
  if (!pointer) return null;
  // Asked first, or the runner could add a record after the reading and then end.
  const runnerGone = isAlive(pointer.runner) === false;
  const journal = readJournal(journalFile(jobFolder, pointer));
  return { pointerFile, journal, isOver: runnerGone || hasEnded(journal) };
}
