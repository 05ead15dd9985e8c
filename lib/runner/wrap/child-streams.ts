import type { StdioOptions } from "node:child_process";
import { fstatSync } from "node:fs";
import type { OutputReader } from "@/lib/runner/ai/output-reader";
import type { LogTail } from "@/lib/runner/log-tail";
import { openOutputTap } from "./output-tap";

interface Wanted {
  passInput: boolean;
  showOutput: boolean;
  log: LogTail | null;
  reader: OutputReader | null;
}

/** The child gets this process's own streams, except where their content is needed. */
export function childStreams({ passInput, showOutput, log, reader }: Wanted): {
  stdio: StdioOptions;
  drain(): Promise<unknown>;
} {
  const untapped = showOutput ? "inherit" : "ignore";
  const watchOutput = (chunk: Buffer): void => {
    log?.add(chunk);
    reader?.add(chunk);
  };
  const output = log || reader ? openOutputTap(showOutput ? 1 : null, watchOutput) : null;
  // After 2>&1, one pipe keeps the lines in their order.
  const isShared = log && !reader && isSameFile(1, 2);
  const errors = log && !isShared ? openOutputTap(showOutput ? 2 : null, (chunk) => log.add(chunk)) : null;
  return {
    stdio: [
      passInput ? "inherit" : "ignore",
      output?.descriptor ?? untapped,
      (isShared ? output : errors)?.descriptor ?? untapped,
    ],
    drain: () => Promise.all([output?.drain(), errors?.drain()]),
  };
}

function isSameFile(...descriptors: [number, number]): boolean {
  const [one, other] = descriptors.map((descriptor) => fstatSync(descriptor));
  return one?.dev === other?.dev && one?.ino === other?.ino;
}
