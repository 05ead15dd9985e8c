import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Problem } from "@/lib/base/errors";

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
  const advice = "Import it in parts, or give the server a larger heap with NODE_OPTIONS=--max-old-space-size.";
  throw new Problem("too_large", `The server has too little memory free for this file. ${advice}`);
}

/** About how much of the heap a copy of some JSON data takes. */
export function bytesOnHeap(value: unknown): number {
  if (typeof value === "string") return BYTES_PER_VALUE + value.length * BYTES_PER_CHARACTER;
  const parts = typeof value === "object" && value ? Object.values(value) : [];
  return parts.reduce((sum: number, part) => sum + bytesOnHeap(part), BYTES_PER_VALUE);
}
