import { setImmediate } from "node:timers/promises";
import { checkMemory } from "./memory";

const ITEMS_BETWEEN_PAUSES = 500;
export const MS_BETWEEN_PAUSES = 10;
const BYTES_BETWEEN_PAUSES = 32 * 1024;

/** Told which fraction of the work is done. */
export type Progress = (fraction: number) => void;

/** How far a file is to be read. A reader stops at the end of a row, once it is past `mostBytes`. */
export interface Extent {
  mostBytes: number;
  onProgress?: Progress;
}

/** A large file must not hold up pages or running jobs' heartbeats, and must not fill the heap. */
export async function pause(): Promise<void> {
  checkMemory();
  await setImmediate();
}

/** Pauses between batches. One whose items are slow to make is cut short, so costly work belongs in `items`. */
export async function* inBatches<Item>(items: Iterable<Item>): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  let pausedAt = performance.now();
  for (const item of items) {
    if (batch.push(item) < ITEMS_BETWEEN_PAUSES && performance.now() - pausedAt < MS_BETWEEN_PAUSES) continue;
    yield batch;
    batch = [];
    await pause();
    pausedAt = performance.now();
  }
  if (batch.length > 0) yield batch;
}

export async function* inSlices(bytes: Buffer, onProgress?: Progress): AsyncGenerator<Buffer> {
  for (let start = 0; start < bytes.length; start += BYTES_BETWEEN_PAUSES) {
    onProgress?.(start / bytes.length);
    yield bytes.subarray(start, start + BYTES_BETWEEN_PAUSES);
    await pause();
  }
}
