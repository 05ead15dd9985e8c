import { setImmediate } from "node:timers/promises";

const ITEMS_BETWEEN_PAUSES = 500;
const BYTES_BETWEEN_PAUSES = 32 * 1024;

/** Told which fraction of the work is done. */
export type Progress = (fraction: number) => void;

/** Lets the event loop turn between batches: a large file must not hold up pages, or running jobs' heartbeats. */
export async function* inBatches<Item>(items: Iterable<Item>): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  for (const item of items) {
    if (batch.push(item) < ITEMS_BETWEEN_PAUSES) continue;
    yield batch;
    batch = [];
    await setImmediate();
  }
  if (batch.length > 0) yield batch;
}

export async function* inSlices(bytes: Buffer, onProgress?: Progress): AsyncGenerator<Buffer> {
  for (let start = 0; start < bytes.length; start += BYTES_BETWEEN_PAUSES) {
    onProgress?.(start / bytes.length);
    yield bytes.subarray(start, start + BYTES_BETWEEN_PAUSES);
    await setImmediate();
  }
}
