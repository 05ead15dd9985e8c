import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import path from "node:path";
import { packageRoot } from "@/lib/base/package-root";
import { LogTail } from "@/lib/runner/system/log-tail";

export interface DemoServer {
  url: string;
  adminToken: string;
  /** Resolves with its last words when it ends. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** Starts the real server on loopback. It gets none of this shell's settings, so it can never reach a real database. */
export async function startDemoServer(options: { dataDir: string; port: number; pages: boolean }): Promise<DemoServer> {
  const adminToken = randomBytes(32).toString("hex");
  const inherited = Object.entries(process.env).filter(([name]) => !/^(RESUMEGATE_|DATABASE_URL$)/.test(name));
  const args = [path.join(packageRoot(), "bin", "resumegate.js"), "serve", ...(options.pages ? [] : ["--no-pages"])];
  const child = spawn(process.execPath, args, {
    env: {
      ...(Object.fromEntries(inherited) as NodeJS.ProcessEnv),
      PORT: String(options.port),
      RESUMEGATE_DATA_DIR: options.dataDir,
      RESUMEGATE_ADMIN_TOKEN: adminToken,
    },
    stdio: ["ignore", "pipe", "pipe"],
  });

  const output = new LogTail();
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk: Buffer) => output.add(chunk));
  const ended = once(child, "close").then(() => `${output}`.trim().split("\n").at(-1) ?? "");

  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", function findAddress() {
      const address = /listening on (http\S+)\s/.exec(`${output}`)?.[1];
      if (!address) return;
      child.stdout.off("data", findAddress);
      resolve(address);
    });
    ended.then((words) => reject(new Error(`The server did not start. ${words.replace(/^resumegate: /, "")}`)), reject);
  });

  const stop = async (): Promise<void> => {
    // Its data is about to be deleted, so there is nothing to wait for.
    child.kill("SIGKILL");
    await ended;
  };
  return { url, adminToken, ended, stop };
}
