import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { LogTail } from "@/lib/runner/system/log-tail";
import { isSameFile, kindOf } from "./descriptor";
import { FedInput, feedInput } from "./fed-input";
import { watchOutputFile } from "./output-file";
import { closeEnds, makePipes, openOutputTap, type Pipe } from "./pipes";
import type { Streams } from "./streams";

type Stdio = number | "ignore" | "pipe";

interface Reader {
  add(chunk: Buffer): void;
}

interface Wanted {
  input: Streams["input"];
  /** Where the run has no streams of its own, whether this process's are used. */
  showOutput: boolean;
  /** Other commands write to the same outputs meanwhile, so what a file gains is not this one's alone. */
  hasSiblings?: boolean;
  /** Gets the end of the command's output once it has ended, with the error output last. */
  log: LogTail;
  /** Each has to see all of an output, as it passes. */
  readers: Record<"output" | "errors", (Reader | null | undefined)[]>;
}

interface ChildStreams {
  stdio: Stdio[];
  started(child: ChildProcess): void;
  /** Call it when the command has ended, or will not be started. */
  finish(): Promise<void>;
}

/** One output of the command, and how its end is learnt. */
interface Route {
  target: number | null;
  readers: Reader[];
  isTapped: boolean;
  readAdded?: (() => Buffer) | null;
}

/** The command gets the run's own streams. Only what could not be read afterwards goes through the runner. */
export async function childStreams(
  { streams, scratch, job }: { streams: Streams | null; scratch: string | null; job: { sendLog: boolean } },
  { input, showOutput, hasSiblings = false, log, readers }: Wanted,
): Promise<ChildStreams> {
  const [output, errors] = streams ? [streams.output, streams.errors] : showOutput ? [1, 2] : [null, null];
  // After 2>&1, one pipe keeps the lines in their order. Where nobody reads them, the errors are better kept apart.
  const isShared =
    !readers.output.some(Boolean) &&
    output !== null &&
    errors !== null &&
    isSameFile(output, errors) &&
    kindOf(output) !== "null";
  const routes = [
    ...(isShared ? [] : [routeTo(output, readers.output, job.sendLog, hasSiblings)]),
    routeTo(errors, readers.errors, job.sendLog, hasSiblings),
  ];
  const fed = input instanceof FedInput && !input.isEmpty ? input : null;
  const pipes = await makePipes(routes.filter(({ isTapped }) => isTapped).length + (fed ? 1 : 0), scratch);

  const inputPipe = fed ? pipes.shift() : undefined;
  const outputs = routes.map((route) => follow(route, route.isTapped ? pipes.shift() : undefined));
  const [first, second = first] = outputs.map(({ stdio }) => stdio) as [Stdio, Stdio?];
  let inputEnds = inputPipe ? [inputPipe.read, inputPipe.spareRead, inputPipe.write] : [];
  let stopFeeding: (() => Promise<void>) | undefined;
  return {
    stdio: [fed ? (inputPipe?.read ?? "pipe") : input instanceof FedInput ? 0 : (input ?? "ignore"), first, second],
    started(child): void {
      if (fed) stopFeeding = feedInput(fed, inputPipe?.write ?? (child.stdin as Socket));
      child.stdin?.destroy();
      closeEnds(...inputEnds);
      inputEnds = [];
    },
    async finish(): Promise<void> {
      closeEnds(...inputEnds);
      const [tails] = await Promise.all([Promise.all(outputs.map(({ tail }) => tail())), stopFeeding?.()]);
      for (const tail of tails) log.addLines(tail);
    },
  };
}

function routeTo(
  target: number | null,
  wanted: Wanted["readers"]["output"],
  sendsLog: boolean,
  hasSiblings: boolean,
): Route {
  const kind = target === null ? "null" : kindOf(target);
  const route = { target: kind === "null" ? null : target, readers: wanted.filter((reader) => !!reader) };
  const cannotBeReadBack = kind === "null" || kind === "pipe" || (kind === "file" && hasSiblings);
  if (route.readers.length > 0 || cannotBeReadBack) return { ...route, isTapped: true };
  const readAdded = kind === "file" ? watchOutputFile(target as number) : null;
  return { ...route, isTapped: sendsLog && !readAdded, readAdded };
}

function follow(
  { target, readers, readAdded }: Route,
  pipe: Pipe | undefined,
): { stdio: Stdio; tail(): Promise<Buffer> } {
  const seen = new LogTail();
  const tap = pipe && openOutputTap(pipe, target, (chunk) => [seen, ...readers].forEach((each) => each.add(chunk)));
  return {
    stdio: tap?.descriptor ?? target ?? "ignore",
    async tail(): Promise<Buffer> {
      await tap?.drain();
      return readAdded?.() ?? seen.toBuffer();
    },
  };
}
