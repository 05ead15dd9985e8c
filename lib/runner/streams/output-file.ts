import { closeSync, fstatSync, openSync } from "node:fs";
import { bestEffort } from "@/lib/runner/durable-files";
import { KEPT_BYTES } from "@/lib/runner/log-tail";
import { readAt } from "./descriptor";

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

/** As is the file in which cron collects its mail, which only root could open again. */
function isReadable(descriptor: number): boolean {
  try {
    readAt(descriptor, 0, 1);
    return true;
  } catch {
    return false;
  }
}
