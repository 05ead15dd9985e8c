// A large import shares the server: it gives way to other requests, and stops before it fills the heap.
import { setImmediate } from "node:timers/promises";
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Problem } from "@/lib/base/errors";
import { pacer } from "@/lib/base/slices";
import { say } from "./say";

const ITEMS_BETWEEN_PAUSES = 500;
const MS_BETWEEN_PAUSES = 10;
const BYTES_BETWEEN_PAUSES = 32 * 1024;

/** Told which fraction of the work is done. */
export type Progress = (fraction: number) => void;

/** How far a file is to be read. A reader stops at the end of a row, once it is past `mostBytes`. */
export interface Extent {
  mostBytes: number;
  onProgress?: Progress;
}

const pace = pacer();

export async function pause(): Promise<void> {
  checkMemory();
  await setImmediate();
  await pace();
}

/** Pauses between batches. One whose items are slow to make is cut short, so costly work belongs in `items`. */
export async function* inBatches<Item>(items: Iterable<Item> | AsyncIterable<Item>): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  let pausedAt = performance.now();
  for await (const item of items) {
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

// What is used includes garbage, so it is collected before the answer is no. The gap keeps such collections rare.
const COLLECT_ABOVE = 0.78;
const FULL_ABOVE = 0.68;
const BYTES_PER_VALUE = 100;
const BYTES_PER_CHARACTER = 2;
const MEGABYTE = 1024 * 1024;

/** V8's limit includes the space for new objects. That is up to a tenth of it, but far more beside a small chosen size. */
function bytesForKeptObjects(): number {
  const options = [process.env.NODE_OPTIONS, ...process.execArgv].join(" ");
  const chosen = Number([...options.matchAll(/--max.old.space.size=(\d+)/g)].at(-1)?.[1]) * MEGABYTE;
  return chosen || getHeapStatistics().heap_size_limit * 0.9;
}

const HEAP_BYTES = bytesForKeptObjects();
const shareUsed = (more: number): number => (getHeapStatistics().used_heap_size + more) / HEAP_BYTES;

/** A heap that fills up ends the server, and a file inside every limit can unfold to many times its size. */
export function checkMemory(bytesNeeded = 0): void {
  if (shareUsed(bytesNeeded) < COLLECT_ABOVE) return;
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
  if (shareUsed(bytesNeeded) < FULL_ABOVE) return;
  throw new Problem("too_large", say("memory"));
}

/** About how much of the heap a copy of some JSON data takes. */
export function bytesOnHeap(value: unknown): number {
  if (typeof value === "string") return BYTES_PER_VALUE + value.length * BYTES_PER_CHARACTER;
  const parts = typeof value === "object" && value ? Object.values(value) : [];
  return parts.reduce((sum: number, part) => sum + bytesOnHeap(part), BYTES_PER_VALUE);
}
