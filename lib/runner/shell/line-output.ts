import { execFileSync, spawn } from "node:child_process";
import { closeSync, constants, fstatSync, openSync, readSync, rmSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { helperEnvironment } from "@/lib/runner/system/environment";
import { bestEffort } from "@/lib/runner/system/files";
import { LogTail } from "@/lib/runner/system/log-tail";
import type { OpenedLog } from "./line-watch";

const KEPT_BYTES = 32 * 1024;
const MOST_LOGS = 8;

/** The end of what was written to each file since this run first opened it. The one that was opened last comes last. */
export function readOwnLogs(logs: OpenedLog[], since: number): string[] {
  const starts = new Map<string, number>();
  for (const { file, from } of logs) {
    const earliest = Math.min(from, starts.get(file) ?? from);
    starts.delete(file);
    starts.set(file, earliest);
  }
  return [...starts].slice(-MOST_LOGS).map(([file, from]) => {
    try {
      return readEnd({ file, from }, since);
    } catch {
      return "";
    }
  });
}

function readEnd({ file, from }: OpenedLog, since: number): string {
  // Here /dev/stderr would be the runner's own.
  if (/^\/(dev(?!\/shm\/)|proc)\//.test(file)) return "";
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    // An untouched file is one that the line could not open, and holds an earlier run's output. Some disks keep whole seconds.
    if (!stats.isFile() || stats.mtimeMs < Math.floor(since / 1000) * 1000) return "";
    const wasRotated = stats.size < from;
    const start = Math.max(wasRotated ? 0 : from, stats.size - KEPT_BYTES);
    const bytes = Buffer.alloc(stats.size - start);
    return bytes.toString("utf8", 0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}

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
  const env = helperEnvironment();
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
