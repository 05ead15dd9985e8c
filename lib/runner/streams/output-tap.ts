import { write } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { promisify } from "node:util";
import { pause } from "@/lib/runner/system/pause";
import { startHelper } from "./helper-shell";
import { closeEnds, type Pipe } from "./make-pipes";

const BUFFER_BYTES = 64 * 1024;
const LAST_OUTPUT_MS = 300;
/** Passes the output on once the runner has gone without a word, so that no writer gets SIGPIPE because of us. */
const STANDBY = "read _ <&3 || exec cat 3<&-";

export interface OutputTap {
  /** For the child to write to. */
  descriptor: number;
  /** Call it when the command has ended. It returns once what was printed until then has been passed on. */
  drain(): Promise<void>;
}

/**
 * Shows `watch` what a child prints, on its way to the descriptor `onward`. One buffer is used over and over, and the
 * child waits while it is being passed on, so no amount of output takes memory. `watch` has to copy what it keeps.
 * Null where this host can start no standby.
 */
export function openOutputTap(pipe: Pipe, onward: number | null, watch: (chunk: Buffer) => void): OutputTap | null {
  const standby = startHelper(STANDBY, pipe.spareRead, onward ?? "ignore")?.line;
  closeEnds(pipe.spareRead);
  if (!standby) {
    closeEnds(pipe.read, pipe.write);
    return null;
  }
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  let passing = Promise.resolve();
  const closed = new AbortController();
  const shut = (): void => {
    if (closed.signal.aborted) return;
    closed.abort();
    standby.end("\n");
    source.destroy();
  };
  const callback = (length: number): boolean => {
    const chunk = buffer.subarray(0, length);
    watch(chunk);
    if (onward === null) return true;
    // When our own reader has gone, the child gets the SIGPIPE that it would have got without us.
    passing = writeAll(onward, chunk).then(() => void source.resume(), shut);
    return false;
  };
  const source = new Socket({ fd: pipe.read, writable: false, onread: { buffer, callback } } as SocketConstructorOpts);
  source.on("error", () => undefined).on("end", shut);

  async function drain(): Promise<void> {
    closeEnds(pipe.write);
    // What was left in the background can hold the pipe open for ever. A slow reader of ours must still get everything.
    for (let round = 0; round < 3 && !closed.signal.aborted; round++) {
      await passing;
      await pause(LAST_OUTPUT_MS / 3, closed.signal);
    }
    source.destroy();
    await passing;
    standby?.destroy();
  }
  return { descriptor: pipe.write, drain };
}

/** Not process.stdout, whose writes block: a slow reader would stop the heartbeat. */
async function writeAll(descriptor: number, chunk: Buffer): Promise<void> {
  for (let done = 0; done < chunk.length;) {
    try {
      done += (await promisify(write)(descriptor, chunk, done)).bytesWritten;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      await pause(1);
    }
  }
}
