import { Socket, type SocketConstructorOpts } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pause } from "@/lib/runner/system/pause";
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
