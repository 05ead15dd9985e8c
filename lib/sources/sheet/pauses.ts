import { setImmediate } from "node:timers/promises";

const ITEMS_BETWEEN_PAUSES = 500;
export const MS_BETWEEN_PAUSES = 10;
const BYTES_BETWEEN_PAUSES = 32 * 1024;

/** Told which fraction of the work is done. */
export type Progress = (fraction: number) => void;

/**
 * Lets the event loop turn between batches: a large file must not hold up pages, or running jobs' heartbeats. It also turns
 * within a batch whose items are slow to make, so costly work belongs in `items`.
 */
export async function* inBatches<Item>(items: Iterable<Item>): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  let pausedAt = performance.now();
  for (const item of items) {
    if (batch.push(item) === ITEMS_BETWEEN_PAUSES) {
      yield batch;
      batch = [];
    } else if (performance.now() - pausedAt < MS_BETWEEN_PAUSES) continue;
    await setImmediate();
    pausedAt = performance.now();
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
