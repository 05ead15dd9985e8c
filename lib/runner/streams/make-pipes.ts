import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, constants, existsSync, fchmodSync, openSync, rmSync } from "node:fs";
import path from "node:path";
import { bestEffort } from "@/lib/runner/system/durable-files";
import { helperEnvironment, startHelper } from "./helper-shell";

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
