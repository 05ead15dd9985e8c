import { execFileSync } from "node:child_process";
import { closeSync, constants, mkdtempSync, openSync, rmSync, write } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { pause } from "@/lib/runner/pause";

const BUFFER_BYTES = 64 * 1024;
const LAST_OUTPUT_MS = 1000;

export interface OutputTap {
  /** For the child to write to. */
  descriptor: number;
  /** Call it when the child's group has ended. It returns once all of the output has been passed on. */
  drain(): Promise<void>;
}

/**
 * Shows `watch` what a child prints, on its way to the descriptor `onward`. One buffer is used over and over, and the
 * child waits while it is being passed on, so no amount of output takes memory. `watch` has to copy what it keeps.
 */
export function openOutputTap(onward: number | null, watch: (chunk: Buffer) => void): OutputTap {
  const [readEnd, descriptor] = openPipe();
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  let passing = Promise.resolve();
  const callback = (length: number): boolean => {
    const chunk = buffer.subarray(0, length);
    watch(chunk);
    if (onward === null) return true;
    // When our own reader has gone, the child gets the SIGPIPE that it would have got without us.
    passing = writeAll(onward, chunk).then(
      () => void source.resume(),
      () => void source.destroy(),
    );
    return false;
  };
  const source = new Socket({ fd: readEnd, writable: false, onread: { buffer, callback } } as SocketConstructorOpts);
  const closed = new AbortController();
  source.on("error", () => undefined).on("close", () => closed.abort());

  async function drain(): Promise<void> {
    closeSync(descriptor);
    // A daemon that left the group can hold the pipe open for ever. A slow reader of ours must still get everything.
    for (let round = 0; round < 3 && !closed.signal.aborted; round++) {
      await passing;
      await pause(LAST_OUTPUT_MS / 3, closed.signal);
    }
    source.destroy();
    await passing;
  }
  return { descriptor, drain };
}

/** A real pipe. Node's own are sockets, on which a script's `> /dev/stderr` fails. */
function openPipe(): [number, number] {
  const folder = mkdtempSync(path.join(tmpdir(), "resumegate-"));
  const file = path.join(folder, "output");
  try {
    execFileSync("mkfifo", [file], { env: { ...process.env, PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    return [openSync(file, constants.O_RDONLY | constants.O_NONBLOCK), openSync(file, constants.O_WRONLY)];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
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
