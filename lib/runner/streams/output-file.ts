import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { bestEffort } from "@/lib/runner/system/files";
import { KEPT_BYTES } from "@/lib/runner/system/log-tail";
import { readAt } from "./descriptor";
import type { KeptFile } from "./streams";

const COMPARED_BYTES = 4096;

/** Notes where an output file ends now. The function that it returns gives the end of what has been added since. */
export function watchOutputFile(descriptor: number): (() => Buffer) | null {
  let readable: number;
  let sizeBefore: number;
  try {
    sizeBefore = fstatSync(descriptor).size;
    readable = isReadable(descriptor) ? descriptor : openSync(`/proc/self/fd/${descriptor}`, "r");
  } catch {
    return null;
  }
  return () => {
    let added: Buffer = Buffer.alloc(0);
    bestEffort(() => {
      const { size } = fstatSync(readable);
      // It is shorter after a rotation, and after a script's `> /dev/stderr`.
      added = readAt(readable, Math.max(size < sizeBefore ? 0 : sizeBefore, size - KEPT_BYTES), size);
    });
    if (readable !== descriptor) bestEffort(() => closeSync(readable));
    return added;
  };
}

/** Of the bytes before `size`. Undefined if there are none, or they cannot be read. */
export function endHash(file: string, size: number): string | undefined {
  const bytes = readPart(file, Math.max(size - COMPARED_BYTES, 0), size);
  return bytes.length > 0 ? createHash("sha256").update(bytes).digest("hex") : undefined;
}

/** What the start wrote is still there, and more has come after it than the runner's own last words. */
export function hasAdditions(file: KeptFile): boolean {
  if (!file.endHash || endHash(file.path, file.sizeAfter) !== file.endHash) return false;
  const added = readPart(file.path, file.sizeAfter, file.sizeAfter + KEPT_BYTES).toString();
  return added.split("\n").some((line) => line && !line.startsWith("resumegate: "));
}

function readPart(file: string, from: number, to: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    return readAt(descriptor, from, to);
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** As is the file in which cron collects its mail, which only root could open again. */
function isReadable(descriptor: number): boolean {
  try {
    readAt(descriptor, 0, 1);
    return true;
  } catch {
    return false;
  }
}
