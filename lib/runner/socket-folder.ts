import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** A longer socket path is cut short without a word, on macOS from 104 bytes. */
const LONGEST_FOLDER_BYTES = 70;

/** A new folder that only this user can enter, with a path short enough for a socket in it. */
export function makeSocketFolder(): string {
  return mkdtempSync(path.join(Buffer.byteLength(tmpdir()) > LONGEST_FOLDER_BYTES ? "/tmp" : tmpdir(), "resumegate-"));
}
