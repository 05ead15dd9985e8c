import { createHash } from "node:crypto";
import { fstatSync, readSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import { readProc, readProcLink } from "@/lib/runner/system/process-group";

type DescriptorKind = "file" | "pipe" | "terminal" | "null" | "device";

/** A socket counts as a pipe. */
export function kindOf(descriptor: number): DescriptorKind {
  const stats = fstatSync(descriptor);
  if (stats.isFile()) return "file";
  if (stats.isFIFO() || stats.isSocket()) return "pipe";
  if (isatty(descriptor)) return "terminal";
  return stats.isCharacterDevice() && stats.rdev === statSync("/dev/null").rdev ? "null" : "device";
}

export function isSameFile(one: number, other: number): boolean {
  const [first, second] = [fstatSync(one, { bigint: true }), fstatSync(other, { bigint: true })];
  return first.dev === second.dev && first.ino === second.ino;
}

/** Where and how a regular file is open. Null where the system does not say. */
export function placeOf(descriptor: number): { path: string; offset: number; flags: number } | null {
  const path = readProcLink(`self/fd/${descriptor}`);
  const [, offset, flags] = /^pos:\s*(\d+)\nflags:\s*(\d+)/.exec(readProc(`self/fdinfo/${descriptor}`) ?? "") ?? [];
  return path && offset && flags ? { path, offset: Number(offset), flags: parseInt(flags, 8) } : null;
}

/** It does not move the descriptor, which other processes share. */
export function readAt(descriptor: number, from: number, to: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(to - from, 0));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from));
}

/** Reading more would delay the start. */
const MOST_HASHED_BYTES = 4 * 1024 * 1024;

/** It changes when the file's content does. That of a large file also changes when the file is only touched. */
export function fileStamp(descriptor: number): string {
  const { size, mtimeMs } = fstatSync(descriptor);
  if (size > MOST_HASHED_BYTES) return `${size} ${mtimeMs}`;
  return createHash("sha256")
    .update(readAt(descriptor, 0, size))
    .digest("hex");
}
