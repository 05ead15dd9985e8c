import { createHash } from "node:crypto";
import type { FedInput } from "./fed-input";

export type KeptInput =
  | { kind: "none" }
  | { kind: "file"; path: string; offset: number; stamp: string }
  | { kind: "fed"; base64: string }
  | { kind: "pipeline" }
  | { kind: "lost" };

export interface KeptFile {
  kind: "file";
  path: string;
  append: boolean;
  /** How much it held when the start began. */
  sizeBefore: number;
  sizeAfter: number;
  /** Of the last bytes that the start left in a file that a resume would empty. */
  endHash?: string;
}

/** `passing` only showed the output, as a terminal or cron's mail does. `lost` was a file that cannot be found again. */
export type KeptOutput = KeptFile | { kind: "passing" } | { kind: "pipeline" } | { kind: "lost" };

/** What a start's input and output were, as plain JSON. */
export interface KeptStreams {
  input: KeptInput;
  output: KeptOutput;
  errors: KeptOutput;
  /** Its shell line goes on with `&&`, so its failure has left more undone than the command. */
  isContinued?: true;
}

/** The input and output of one run. */
export interface Streams {
  /** They are this process's own, so it stands in for the command. */
  isOwn: boolean;
  /** A descriptor, what a scheduler feeds, or nothing. */
  input: number | FedInput | null;
  output: number;
  errors: number;
  /** As they are now. Ask before the run and again after it, also after `close`. */
  kept(): KeptStreams;
  close(): void;
}

/** Equal for two starts with the same files and the same input. */
export function streamsSignature({ input, output, errors }: KeptStreams): string {
  const read = input.kind === "fed" ? createHash("sha256").update(input.base64).digest("hex") : input;
  const written = [output, errors].map((each) => (each.kind === "file" ? [each.path, each.append] : each.kind));
  return JSON.stringify([read, ...written]);
}

export function isShared({ output, errors }: KeptStreams): boolean {
  return output.kind === "file" && errors.kind === "file" && output.path === errors.path;
}

/** The file that a start's `>` has left empty. A file that errors go to as well is a log, and does not count. */
export function emptiedFile(start: KeptStreams): string | null {
  const { output } = start;
  return output.kind === "file" && !output.append && output.sizeBefore === 0 && !isShared(start) ? output.path : null;
}
