import { execFileSync, spawn } from "node:child_process";
import { closeSync, constants, openSync, readSync, rmSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { bestEffort } from "@/lib/runner/system/durable-files";
import { LogTail } from "@/lib/runner/system/log-tail";

const BUFFER_BYTES = 64 * 1024;
/** As much as a pipe can hold. A daemon may write on for ever. */
const LAST_READS = 16;
/** Waits until the runner is done or dead. Then it sends new writers to /dev/null, and reads for those that remain. */
const STAND_IN = 'read -r _; rm -f "$1"; exec cat <&3';

/**
 * Makes a pipe that takes the place of /dev/null, and returns a function that gives the end of what went into it. A
 * file could fill its disk. The pipe is never without a reader, so a daemon that outlives the run gets no SIGPIPE.
 */
export function openDiscardPipe(file: string): () => string {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` } as unknown as NodeJS.ProcessEnv;
  const descriptors: number[] = [];
  const open = (flags: number): number => descriptors[descriptors.push(openSync(file, flags)) - 1] as number;
  try {
    execFileSync("mkfifo", ["-m", "600", file], { env, stdio: "ignore" });
    const readEnd = open(constants.O_RDONLY | constants.O_NONBLOCK);
    // Without a writer of our own, the pipe would end between two commands of the line.
    const writeEnd = open(constants.O_WRONLY);
    const standInEnd = open(constants.O_RDONLY);
    const standIn = spawn("/bin/sh", ["-c", STAND_IN, "sh", file], {
      cwd: "/",
      env,
      detached: true,
      stdio: ["pipe", "ignore", "ignore", standInEnd],
    }).on("error", () => undefined);
    if (!standIn.pid) throw new Error("No process could be started.");
    standIn.unref();
    (standIn.stdin as Socket).on("error", () => undefined).unref();
    closeSync(standInEnd);

    const readRest = keepReading(readEnd);
    return () => {
      bestEffort(() => rmSync(file, { force: true }));
      const text = readRest();
      closeSync(writeEnd);
      standIn.stdin?.destroy();
      return text;
    };
  } catch {
    // With no pipe there, the line writes to /dev/null.
    rmSync(file, { force: true });
    for (const descriptor of descriptors) bestEffort(() => closeSync(descriptor));
    return () => "";
  }
}

function keepReading(readEnd: number): () => string {
  const tail = new LogTail();
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  const callback = (length: number): void => tail.add(buffer.subarray(0, length));
  const source = new Socket({ fd: readEnd, writable: false, onread: { buffer, callback } } as SocketConstructorOpts);
  source.on("error", () => undefined).unref();
  return () => {
    // An empty pipe throws.
    bestEffort(() => {
      for (let round = 0; round < LAST_READS; round++) callback(readSync(readEnd, buffer));
    });
    source.destroy();
    return tail.toString();
  };
}
