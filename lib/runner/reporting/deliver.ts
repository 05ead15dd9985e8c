import { appendFileSync } from "node:fs";
import { groupBy } from "@/lib/base/collections";
import type { Host } from "@/lib/runner/config/host";
import { Refused, isRefused } from "@/lib/runner/server/server-client";
import type { Entry, JournalLine, RunRecord } from "@/lib/runner/state/journal-file";
import { appendLine, bestEffort } from "@/lib/runner/system/durable-files";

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
  const { job, period, runId, orderId, status, startedAt, lastSeenAt, lastStage, failedStage, stages } = record;
  const notes = [`The server rejected a record, so this is only its outline. ${why}`.slice(0, 2000)];
  return { job, period, runId, orderId, status, startedAt, lastSeenAt, lastStage, failedStage, stages, notes };
}

async function deliverBatch(delivery: Delivery, batch: FiledEntry[]): Promise<void> {
  try {
    await delivery.post(batch.map(({ record }) => record));
  } catch (error) {
    if (!isRejection(error)) throw error;
    // One bad record fails its whole batch.
    for (const entry of batch) {
      await (batch.length > 1 ? deliverBatch(delivery, [entry]) : setAside(delivery, entry, error.message));
    }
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
