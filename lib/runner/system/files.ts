import {
  closeSync,
  fdatasyncSync,
  fsyncSync,
  openSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
  mkdtempSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** Returns once the line is on disk. It starts on a fresh line, in case a power failure tore the one before. */
export function appendLine(file: string, value: unknown): void {
  const descriptor = openSync(file, "a", 0o600);
  try {
    writeFileSync(descriptor, `\n${JSON.stringify(value)}`);
    fdatasyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** The file's whole lines; none if it is not there. A torn line was never confirmed to its writer, and is left out. */
export function readLines<Line>(file: string): Line[] {
  return (readIfThere(file) ?? "").split("\n").flatMap((line) => {
    try {
      return line.startsWith("{") ? [JSON.parse(line) as Line] : [];
    } catch {
      return [];
    }
  });
}

/** A reader sees the old content or the new, also after a power failure. */
export function replaceFile(file: string, text: string, mode = 0o600): void {
  const draft = `${file}.${process.pid}.draft`;
  try {
    writeFileSync(draft, text, { mode, flush: true });
    renameSync(draft, file);
  } catch (error) {
    bestEffort(() => rmSync(draft));
    throw error;
  }
}

/** A new file survives a power failure only once its folder does. */
export function syncFolderOf(file: string): void {
  const descriptor = openSync(path.dirname(file), "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Null only where the file is not there. One that may not be read is an error, never an absence. */
export function ifThere<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return null;
    throw error;
  }
}

export function readIfThere(file: string): string | null {
  return ifThere(() => readFileSync(file, "utf8"));
}

export function listIfThere(directory: string): string[] {
  return ifThere(() => readdirSync(directory).sort()) ?? [];
}

/** For a write whose loss is safe, so that a full disk does not stop a run over it. Gives whether it was made. */
export function bestEffort(write: () => void): boolean {
  try {
    write();
    return true;
  } catch {
    // The caller has said why it can do without.
    return false;
  }
}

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
