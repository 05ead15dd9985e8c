import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Only its owner can enter it. */
export const scratchFolder = (): string => mkdtempSync(join(tmpdir(), "resumegate-hermes-"));

/** Whether a job's ID can stand as a folder's name and as a command's argument. */
export const isPlainId = (id: string): boolean => /^[\p{L}\p{N}_][\p{L}\p{N}_.:-]*$/u.test(id);
