import { spawn, execFileSync, type StdioOptions } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, constants, existsSync, fchmodSync, openSync, rmSync, write } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import path from "node:path";
import { promisify } from "node:util";
import { helperEnvironment } from "@/lib/runner/system/environment";
import { bestEffort } from "@/lib/runner/system/files";
import { pause } from "@/lib/runner/system/pause";
import { signalGroup } from "@/lib/runner/system/process-group";

type Target = number | "ignore" | Socket;

interface Helper {
  /** The helper's descriptor 3. It ends when this process does. */
  line: Socket;
  end(): void;
}

/** A small shell that outlives this process if it has to, and never keeps it waiting. Null if it cannot be started. */
export function startHelper(script: string, input: Target, output: Target): Helper | null {
  const stdio: StdioOptions = [input, output, "ignore", "pipe"];
  try {
    const helper = spawn("/bin/sh", ["-c", script], { cwd: "/", env: helperEnvironment(), detached: true, stdio });
    helper.on("error", () => undefined).unref();
    if (!helper.pid) return null;
    const end = (): void =>
      void (helper.exitCode === null && !helper.signalCode && signalGroup(helper.pid as number, "SIGKILL"));
    return { line: (helper.stdio[3] as Socket).on("error", () => undefined).unref(), end };
  } catch {
    return null;
  }
}

const LONGEST_WAIT_MS = 1000;
/** Says where its input can be opened, and keeps it open until it is let go. */
const HOLDER = '{ exec 4<&0; read pid _ </proc/self/stat; echo "/proc/$pid/fd/4" >&3; read _ <&3; }';

export interface Pipe {
  read: number;
  /** Opened on its own, since Node's reading must not block and another program's must. */
  spareRead: number;
  write: number;
}

/** Real pipes. Node's own are sockets, on which a script's `> /dev/stderr` fails. Fewer, where this host cannot. */
export async function makePipes(count: number, scratch: string | null): Promise<Pipe[]> {
  const pipes: Pipe[] = [];
  let [paths, release] = [[] as string[], (): unknown => undefined];
  try {
    if (count > 0 && existsSync("/proc/self/fd")) [paths, release] = await namelessPipes(count);
    else if (count > 0 && scratch) [paths, release] = namedPipes(count, scratch);
    for (const file of paths) pipes.push(openPipe(file));
  } catch {
    // No pipe is better than no run.
  }
  bestEffort(release);
  return pipes;
}

export function closeEnds(...descriptors: number[]): void {
  for (const descriptor of descriptors) bestEffort(() => closeSync(descriptor));
}

function openPipe(file: string): Pipe {
  const openRead = (): number => openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  const pipe = { read: openRead(), spareRead: openRead(), write: openSync(file, constants.O_WRONLY) };
  // A command that becomes another user could open /dev/stderr while that was /dev/null.
  bestEffort(() => fchmodSync(pipe.write, 0o666));
  return pipe;
}

/** These need no disk. And on Linux, opening /dev/stdin on a named pipe would wait for ever once its writer has gone. */
function namelessPipes(count: number): Promise<[string[], () => unknown]> {
  const line = startHelper(`: ${`| ${HOLDER} `.repeat(count)}`, "ignore", "ignore")?.line;
  return new Promise((resolve, reject) => {
    if (!line) return reject(new Error("No shell could be started."));
    let said = "";
    const done = (): void => {
      clearTimeout(timer);
      resolve([said.split("\n").slice(0, -1), () => line.destroy()]);
    };
    const timer = setTimeout(done, LONGEST_WAIT_MS);
    line.on("close", done).on("data", (more: Buffer) => {
      said += more.toString();
      if (said.split("\n").length > count) done();
    });
  });
}

function namedPipes(count: number, scratch: string): [string[], () => unknown] {
  const paths = Array.from({ length: count }, () => path.join(scratch, randomUUID()));
  execFileSync("mkfifo", paths, { env: helperEnvironment(), stdio: "ignore" });
  return [paths, () => paths.forEach((file) => rmSync(file, { force: true }))];
}

const BUFFER_BYTES = 64 * 1024;
const LAST_OUTPUT_MS = 300;
/** Passes the output on once the runner has gone without a word, so that no writer gets SIGPIPE because of us. */
const STANDBY = "read _ <&3 || exec cat 3<&-";

interface OutputTap {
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
