import type { Socket } from "node:net";
import { pause } from "@/lib/runner/system/pause";
import type { FedInput } from "./fed-input";
import { startHelper } from "./helper-shell";

const LAST_INPUT_MS = 50;
const SO_FAR = "cat <&3";
/** The runner gets a copy, and the command gets the rest of its input whatever becomes of the runner. */
const THE_REST = "trap '' PIPE; exec tee /proc/self/fd/4 4>&1 >&3";

/** Gives a command what has been read of its input, and then what is still to come. Call the result when it has ended. */
export function feedInput(input: FedInput, target: number | Socket): () => Promise<void> {
  const soFar = input.take();
  const isWhole = input.isEnded;
  const isCopied = !isWhole && typeof target === "number";
  const rest = isWhole ? ":" : isCopied ? THE_REST : "exec cat";
  const feeder = startHelper(`${SO_FAR}; ${rest}`, isWhole ? "ignore" : 0, target);
  // The command would take the end of an empty pipe for the end of its input.
  if (!feeder) throw new Error("its input could not be passed on");
  const { line } = feeder;
  const closed = new AbortController();
  line.end(soFar).on("close", () => closed.abort());
  if (isCopied) line.on("data", (chunk: Buffer) => input.add(chunk) || line.destroy());
  if (isCopied) line.on("end", () => (input.isEnded = true));
  else if (!isWhole) input.isMissed = true;

  return async () => {
    if (input.kept().kind === "lost") await pause(LAST_INPUT_MS, closed.signal);
    line.destroy();
    // It would take input that is meant for whatever runs next.
    feeder.end();
  };
}
