import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { bestEffort } from "./durable-files";

/** A longer socket path is cut short without a word, on macOS from 104 bytes. */
const LONGEST_FOLDER_BYTES = 70;

/**
 * A new folder that only this user can enter, for one run's sockets, pipes and passing files. It is on a disk that
 * has room, and its path is short enough for a socket. Null where this host has no such place.
 */
export function makeScratchFolder(): string | null {
  for (const parent of new Set([tmpdir(), "/tmp", "/var/tmp", "/dev/shm"])) {
    if (Buffer.byteLength(parent) > LONGEST_FOLDER_BYTES) continue;
    let folder: string | undefined;
    try {
      folder = mkdtempSync(path.resolve(parent, "resumegate-"));
      // A full disk often still takes a folder.
      writeFileSync(path.join(folder, "room"), "x");
      return folder;
    } catch {
      removeScratchFolder(folder);
    }
  }
  return null;
}

export function removeScratchFolder(folder: string | null | undefined): void {
  if (folder) bestEffort(() => rmSync(folder, { recursive: true, force: true }));
}
