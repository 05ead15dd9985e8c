import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import type { OpenedLog } from "./trace";

const KEPT_BYTES = 32 * 1024;
const MOST_LOGS = 8;

/** The end of what was written to each file since this run first opened it. The one that was opened last comes last. */
export function readOwnLogs(logs: OpenedLog[], since: number): string[] {
  const starts = new Map<string, number>();
  for (const { file, from } of logs) {
    const earliest = Math.min(from, starts.get(file) ?? from);
    starts.delete(file);
    starts.set(file, earliest);
  }
  return [...starts].slice(-MOST_LOGS).map(([file, from]) => {
    try {
      return readEnd({ file, from }, since);
    } catch {
      return "";
    }
  });
}

function readEnd({ file, from }: OpenedLog, since: number): string {
  // Here /dev/stderr would be the runner's own.
  if (/^\/(dev(?!\/shm\/)|proc)\//.test(file)) return "";
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    // An untouched file is one that the line could not open, and holds an earlier run's output. Some disks keep whole seconds.
    if (!stats.isFile() || stats.mtimeMs < Math.floor(since / 1000) * 1000) return "";
    const wasRotated = stats.size < from;
    const start = Math.max(wasRotated ? 0 : from, stats.size - KEPT_BYTES);
    const bytes = Buffer.alloc(stats.size - start);
    return bytes.toString("utf8", 0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}
