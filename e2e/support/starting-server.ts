import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import type { Place } from "@/lib/platform/database/connection";
import { endProcess } from "./clean-up";
import { BIN } from "./server";

export const LISTENING = /listening on (\S+)/;

export type StartingServer = ReturnType<typeof beginStart>;

/** The built server from its first moment, for what it says and does before it serves. */
export function beginStart(
  { dataDir, databaseUrl = "" }: Place,
  env: Record<string, string> = {},
  flags = ["--no-pages"],
) {
  const place = { RESUMEGATE_DATA_DIR: dataDir, DATABASE_URL: databaseUrl };
  const child = spawn(process.execPath, [BIN, "serve", ...flags], {
    env: { ...process.env, PORT: "0", RESUMEGATE_HOST: "127.0.0.1", RESUMEGATE_URL: "", ...place, ...env },
  });
  const lines: { at: number; text: string }[] = [];
  const news = new EventEmitter();
  for (const stream of [child.stdout, child.stderr])
    createInterface(stream).on("line", (text) => {
      lines.push({ at: performance.now(), text });
      news.emit("line");
    });
  const ended = once(child, "close").then(() => true);
  const output = () => lines.map(({ text }) => text).join("\n");

  return {
    pid: child.pid!,
    lines,
    output,
    /** Waits for the first line that fits, and fails if the server ends without one. */
    async says(pattern: RegExp): Promise<RegExpExecArray> {
      for (let over = false; ; over = await Promise.race([ended, once(news, "line").then(() => false)])) {
        const found = pattern.exec(output());
        if (found) return found;
        if (over) throw new Error(`The server ended:\n${output()}`);
      }
    },
    async kill(signal: NodeJS.Signals = "SIGKILL") {
      await endProcess(child, signal);
      await ended;
    },
  };
}
