import { constants, existsSync, fstatSync } from "node:fs";
import { kindOf, placeOf, readAt, fileStamp } from "./descriptor";
import { FedInput, MOST_INPUT_BYTES } from "./fed-input";
import { endHash } from "./output-file";
import { inputNeededBy, isContinuedInLine, pipeOrigin } from "./pipe-origin";
import type { KeptInput, KeptOutput, Streams } from "./streams";

const NONE = { kind: "none" } as const;
const LOST = { kind: "lost" } as const;
const PASSING = { kind: "passing" } as const;

/**
 * This process's own input and output. It never throws, and never waits for input. Without `withInput`, as for a job of
 * resumegate.yaml, the commands read nothing and a pipeline only shows what they print.
 */
export async function readStartStreams({ withInput }: { withInput: boolean }): Promise<Streams> {
  const [output, errors] = [readOutput(1, withInput), readOutput(2, withInput)];
  const input = withInput ? await readInput().catch(() => LOST) : NONE;
  const isContinued = (withInput && (await isContinuedInLine().catch(() => false))) || undefined;
  const isFed = input instanceof FedInput;
  return {
    isOwn: true,
    input: isFed ? input : withInput ? 0 : null,
    output: 1,
    errors: 2,
    kept: () => ({ input: isFed ? input.kept() : input, output: output(), errors: errors(), isContinued }),
    close: () => undefined,
  };
}

async function readInput(): Promise<KeptInput | FedInput> {
  const kind = kindOf(0);
  if (kind === "file") return readInputFile();
  if (kind !== "pipe") return kind === "device" ? LOST : NONE;
  // Without these it could not be passed on. macOS says how much waits in a pipe.
  if (!existsSync("/proc/self/fd") || !existsSync("/bin/sh")) return fstatSync(0).size > 0 ? LOST : NONE;

  const { maker, shells } = pipeOrigin(0);
  if (maker === "shell") return { kind: "pipeline" };
  // What the runner reads is gone for the script around it.
  const needs = maker === "cron" ? [] : shells.map(inputNeededBy);
  if (needs.includes("script")) return NONE;
  return needs.includes("lines") ? LOST : FedInput.listen();
}

function readInputFile(): KeptInput {
  const [place, { nlink, size }] = [placeOf(0), fstatSync(0)];
  if (!place) return LOST;
  if (nlink > 0) return { kind: "file", path: place.path, offset: place.offset, stamp: fileStamp(0) };
  // A file that is already deleted, as for a long here-document.
  return size - place.offset > MOST_INPUT_BYTES ? LOST : FedInput.of(readAt(0, place.offset, size)).kept();
}

function readOutput(descriptor: number, mindsPipeline: boolean): () => KeptOutput {
  try {
    const kind = kindOf(descriptor);
    if (kind === "file") return readOutputFile(descriptor);
    if (kind === "device") return () => LOST;
    const isPipeline = kind === "pipe" && mindsPipeline && ["shell", "unknown"].includes(pipeOrigin(descriptor).maker);
    return () => (isPipeline ? { kind: "pipeline" } : PASSING);
  } catch {
    return () => LOST;
  }
}

function readOutputFile(descriptor: number): () => KeptOutput {
  const [place, { nlink, size }] = [placeOf(descriptor), fstatSync(descriptor)];
  // Debian's cron collects its mail in a deleted file.
  if (nlink === 0) return () => PASSING;
  if (!place) return () => LOST;
  const file = { kind: "file", path: place.path, append: !!(place.flags & constants.O_APPEND) } as const;
  let sizeAfter = size;
  return () => {
    try {
      sizeAfter = fstatSync(descriptor).size;
    } catch {
      // A network disk may have gone.
    }
    const hash = file.append ? undefined : endHash(file.path, sizeAfter);
    return { ...file, sizeBefore: size, sizeAfter, ...(hash && { endHash: hash }) };
  };
}
