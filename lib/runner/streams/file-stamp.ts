import { createHash } from "node:crypto";
import { fstatSync } from "node:fs";
import { readAt } from "./descriptor";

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
