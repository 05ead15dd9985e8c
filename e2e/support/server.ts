import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { serverApi } from "./api";
import { endProcess } from "./clean-up";
import type { TestClock } from "./clock";
import { createDatabase } from "./database";
import { SHORT_LIVED } from "./short-lived.mjs";

export const BIN = fileURLToPath(new URL("../../bin/resumegate.js", import.meta.url));

export type TestServer = Awaited<ReturnType<typeof startServer>>;

interface Options {
  /** The command of another checkout. */
  bin?: string;
  pages?: boolean;
  env?: Record<string, string>;
  /** It goes by this clock, and removes it when it stops. */
  clock?: TestClock;
  nodeFlags?: string[];
  /** Takes what it writes to standard error. */
  log?: (text: string) => void;
}

/** The built server as a process of its own, on a fresh database: PostgreSQL if TEST_DATABASE_URL is set, else SQLite. */
export async function startServer({
  bin = BIN,
  pages = false,
  env = {},
  clock,
  nodeFlags = SHORT_LIVED,
  log = console.error,
}: Options = {}) {
  const dataDir = mkdtempSync(join(tmpdir(), "resumegate-test-"));
  const database = "DATABASE_URL" in env ? null : await createDatabase(process.env.TEST_DATABASE_TEMPLATE);
  const adminToken = randomBytes(24).toString("hex");
  const environment = {
    ...process.env,
    RESUMEGATE_HOST: "127.0.0.1",
    RESUMEGATE_URL: "",
    RESUMEGATE_DATA_DIR: dataDir,
    RESUMEGATE_ADMIN_TOKEN: adminToken,
    DATABASE_URL: database?.url ?? "",
    ...env,
  };
  let child: ChildProcess;
  let output = "";

  function launch(port: string): Promise<string> {
    output = "";
    child = spawn(process.execPath, [...nodeFlags, bin, "serve", ...(pages ? [] : ["--no-pages"])], {
      env: { ...environment, ...clock?.env, PORT: port },
    });
    return new Promise((resolve, reject) => {
      child.stderr!.on("data", (text) => {
        output += text;
        log(String(text).trimEnd());
      });
      child.stdout!.on("data", (text) => {
        output += text;
        const [, address] = /listening on (\S+)\n/.exec(output) ?? [];
        if (address) resolve(address);
      });
      child.on("close", () => reject(new Error(`The server ended:\n${output}`)));
    });
  }

  const calls = serverApi(await launch(env.PORT ?? "0"), adminToken);

  async function kill(signal: NodeJS.Signals = "SIGKILL") {
    await endProcess(child, signal);
    calls.hangUp();
  }

  return {
    ...calls,
    dataDir,
    environment,
    kill,
    pid: () => child.pid!,
    /** What it has printed since its last start. */
    output: () => output,
    /** On the same port and data. */
    async restart() {
      await kill("SIGTERM");
      await launch(new URL(calls.url).port);
    },
    async stop() {
      await kill("SIGTERM");
      await database?.drop();
      clock?.remove();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
