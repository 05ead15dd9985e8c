import { Socket, type SocketConstructorOpts } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pause } from "@/lib/runner/system/pause";
import { startHelper } from "./pipes";
import type { KeptInput } from "./streams";

export const MOST_INPUT_BYTES = 1024 * 1024;
const BUFFER_BYTES = 64 * 1024;
const REST_OF_INPUT_MS = 50;

/** What a scheduler writes to a start's input. It can be read only once, so the runner keeps it and passes it on. */
export class FedInput {
  private chunks: Buffer[] = [];
  private length = 0;
  private source?: Socket;
  isEnded = false;
  /** Some of it may have gone to the command unseen. */
  isMissed = false;

  static of(bytes: Buffer): FedInput {
    const input = new FedInput();
    input.add(bytes);
    input.isEnded = true;
    return input;
  }

  /** Reads this process's input from now until `take`. It does not wait for one that is silent. */
  static async listen(): Promise<FedInput> {
    const input = new FedInput();
    const closed = new AbortController();
    const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
    const callback = (length: number): boolean => input.add(Buffer.from(buffer.subarray(0, length)));
    input.source = new Socket({ fd: 0, writable: false, onread: { buffer, callback } } as SocketConstructorOpts)
      .on("end", () => (input.isEnded = true))
      .on("error", () => undefined)
      .on("close", () => closed.abort())
      .unref();
    // The first turn may come before the system has been asked.
    await nextTurn();
    await nextTurn();
    if (input.length > 0) await pause(REST_OF_INPUT_MS, closed.signal);
    return input;
  }

  /** False once there is too much to keep. */
  add(chunk: Buffer): boolean {
    this.chunks.push(chunk);
    this.length += chunk.length;
    return this.length <= MOST_INPUT_BYTES;
  }

  get isEmpty(): boolean {
    return this.isEnded && this.length === 0;
  }

  /** Stops reading, and gives all that has come so far. */
  take(): Buffer {
    this.source?.destroy();
    return Buffer.concat(this.chunks);
  }

  kept(): KeptInput {
    if (this.isMissed) return { kind: "lost" };
    if (this.length === 0) return { kind: "none" };
    if (!this.isEnded || this.length > MOST_INPUT_BYTES) return { kind: "lost" };
    return { kind: "fed", base64: Buffer.concat(this.chunks).toString("base64") };
  }
}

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
