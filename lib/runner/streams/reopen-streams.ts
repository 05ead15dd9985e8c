import { accessSync, closeSync, constants, fstatSync, lstatSync, openSync, readSync, statSync } from "node:fs";
import path from "node:path";
import type { Decline } from "@/lib/protocol/orders";
import { bestEffort, ifThere } from "@/lib/runner/system/files";
import { fileStamp } from "./descriptor";
import { FedInput } from "./fed-input";
import { hasAdditions } from "./output-file";
import { isShared, type KeptFile, type KeptInput, type KeptOutput, type KeptStreams, type Streams } from "./streams";

const BY_HAND = "request a manual resume and start the usual command with --period.";
const SKIP_BYTES = 1024 * 1024;

export interface Reuse {
  /** The resume leaves out a stage, so what that stage printed has to stay. */
  reusesStages: boolean;
  /** The input is the list of a batch that is continued, which may change between runs. */
  inputIsList?: boolean;
}

export interface Obstacle {
  decline: Decline;
  /** It goes to the server, so it names no path. */
  message: string;
}

/** Why a resume cannot have the input and output of its start; null if it can. It changes nothing. */
export function streamsObstacle(kept: KeptStreams, reuse: Reuse = { reusesStages: false }): Obstacle | null {
  const { input, output, errors } = kept;
  if (kept.isContinued || [input, output, errors].some(({ kind }) => kind === "pipeline")) {
    const message =
      "The command was part of an outer pipeline or of a line with &&, which a resume cannot run again. " +
      `Put the whole line inside the wrapped command, as in: -- sh -c 'dump | gzip'. For this period, ${BY_HAND}`;
    return { decline: { code: "outer_pipeline" }, message };
  }
  if (input.kind === "lost") {
    const message =
      "This host could not save all of the command's input: it was over 1 MiB, had not ended, or was shared. " +
      `Give the input as a file. For this period, ${BY_HAND}`;
    return { decline: { code: "input_not_kept" }, message };
  }
  const isLog = isShared(kept);
  const fault =
    inputFault(input, reuse) ??
    outputFault("output", output) ??
    outputFault("error output", errors) ??
    (output.kind === "file" && !isLog ? contentFault(output, reuse) : null);
  return fault ? { decline: { code: "file_unusable" }, message: `${fault} Fix that, or ${BY_HAND}` } : null;
}

/** Opens a start's files again. It may empty one, so call it only once the resume is allowed. It throws if one has gone. */
export function reopenStreams(kept: KeptStreams, { reusesStages }: Reuse): Streams {
  const opened: number[] = [];
  const close = (): void => opened.splice(0).forEach((descriptor) => bestEffort(() => closeSync(descriptor)));
  const open = (file: string, flags: number): number => {
    opened.push(openSync(file, flags));
    return opened.at(-1) as number;
  };
  const openOutput = (output: KeptOutput, own: number): number => {
    if (output.kind !== "file") return own;
    const startsOver = !output.append && output.sizeBefore === 0 && !reusesStages && !hasAdditions(output);
    const { O_WRONLY, O_CREAT, O_NOFOLLOW, O_TRUNC, O_APPEND } = constants;
    return open(output.path, O_WRONLY | O_CREAT | O_NOFOLLOW | (startsOver ? O_TRUNC : O_APPEND));
  };

  try {
    let input: Streams["input"] = null;
    if (kept.input.kind === "fed") input = FedInput.of(Buffer.from(kept.input.base64, "base64"));
    if (kept.input.kind === "file") input = skip(open(kept.input.path, constants.O_RDONLY), kept.input.offset);
    const output = openOutput(kept.output, 1);
    const errors = isShared(kept) ? output : openOutput(kept.errors, 2);
    return { isOwn: false, input, output, errors, kept: () => kept, close };
  } catch (error) {
    close();
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`A file of the command's input or output could not be opened again (${code}).`, { cause: error });
  }
}

function inputFault(input: KeptInput, { inputIsList }: Reuse): string | null {
  if (input.kind !== "file") return null;
  try {
    const descriptor = openSync(input.path, constants.O_RDONLY | constants.O_NONBLOCK);
    const mayChange = inputIsList && input.offset === 0;
    const isSame = fstatSync(descriptor).isFile() && (mayChange || fileStamp(descriptor) === input.stamp);
    closeSync(descriptor);
    return isSame ? null : "The command's input file has changed since, and may now be another period's.";
  } catch {
    return "The command's input file is gone, or this user may not read it.";
  }
}

function outputFault(name: string, output: KeptOutput): string | null {
  if (output.kind === "lost")
    return `The command's ${name} went to a file or a device that this host cannot find again.`;
  if (output.kind !== "file") return null;
  try {
    const stats = ifThere(() => lstatSync(output.path));
    accessSync(stats ? output.path : path.dirname(output.path), constants.W_OK);
    return !stats || stats.isFile() ? null : `The file of the command's ${name} is no longer a regular file.`;
  } catch {
    return `The folder of the command's ${name} file is gone, or this user may not write the file.`;
  }
}

/** A file that has no error output in it may be the job's result, so adding to it has to leave it whole. */
function contentFault(file: KeptFile, { reusesStages }: Reuse): string | null {
  if (file.append) return null;
  const size = ifThere(() => statSync(file.path).size) ?? 0;
  if (reusesStages) {
    return size < file.sizeAfter ? "The command's output file has lost what the reused stages wrote to it." : null;
  }
  return (file.sizeBefore === 0 ? !hasAdditions(file) : size === file.sizeBefore)
    ? null
    : "Other processes have written to the command's output file too, and a resume would destroy or mix up what they wrote.";
}

/** Node cannot seek. */
function skip(descriptor: number, bytes: number): number {
  const buffer = Buffer.allocUnsafe(Math.min(bytes, SKIP_BYTES));
  for (let left = bytes; left > 0;) left -= readSync(descriptor, buffer, 0, Math.min(left, SKIP_BYTES), null) || left;
  return descriptor;
}
