import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { endProcess } from "./clean-up";
import type { TestClock } from "./clock";
import { createDatabase } from "./database";
import { SHORT_LIVED } from "./short-lived.mjs";

export const BIN = fileURLToPath(new URL("../../bin/resumegate.js", import.meta.url));

export interface CallOptions {
  body?: unknown;
  /** Sent as it is, in place of `body`. */
  raw?: string | Uint8Array<ArrayBuffer>;
  query?: Record<string, string | number>;
  /** Null sends none. The default is the admin's. */
  token?: string | null;
  headers?: Record<string, string>;
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

interface Options {
  pages?: boolean;
  env?: Record<string, string>;
  /** It goes by this clock, and removes it when it stops. */
  clock?: TestClock;
}

/** The built server as a process of its own, on a fresh database: PostgreSQL if TEST_DATABASE_URL is set, else SQLite. */
export async function startServer({ pages = false, env = {}, clock }: Options = {}) {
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
    child = spawn(process.execPath, [...SHORT_LIVED, BIN, "serve", ...(pages ? [] : ["--no-pages"])], {
      env: { ...environment, ...clock?.env, PORT: port },
    });
    return new Promise((resolve, reject) => {
      child.stderr!.on("data", (text) => {
        output += text;
        console.error(String(text).trimEnd());
      });
      child.stdout!.on("data", (text) => {
        output += text;
        const [, address] = /listening on (\S+)\n/.exec(output) ?? [];
        if (address) resolve(address);
      });
      child.on("close", () => reject(new Error(`The server ended:\n${output}`)));
    });
  }

  const kill = (signal: NodeJS.Signals = "SIGKILL") => endProcess(child, signal);

  const url = await launch("0");

  async function api(
    method: string,
    path: string,
    { body, raw, query = {}, token = adminToken, headers }: CallOptions = {},
  ) {
    const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
    const response = await fetch(`${url}/api/v1${path}?${search}`, {
      method,
      // A kept connection would break the first call after a restart.
      headers: { connection: "close", ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: raw ?? (body === undefined ? undefined : JSON.stringify(body)),
    });
    return { status: response.status, headers: response.headers, json: (await response.json()) as any };
  }

  async function ok(method: string, path: string, options?: CallOptions) {
    const { status, json } = await api(method, path, options);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${JSON.stringify(json)}`);
    return json;
  }

  return {
    url,
    adminToken,
    dataDir,
    environment,
    api,
    ok,
    kill,
    pid: () => child.pid!,
    /** What it has printed since its last start. */
    output: () => output,
    async person(role: string, name = `Test ${role}`) {
      const email = `${randomUUID()}@example.com`;
      const { id, inviteUrl } = await ok("POST", "/users", { body: { name, email, role } });
      const { token } = await ok("POST", "/tokens", { body: { name, kind: "user", userId: id } });
      return { id: id as string, token: token as string, email, inviteUrl: inviteUrl as string };
    },
    async jobToken(jobs?: string[]): Promise<string> {
      return (await ok("POST", "/tokens", { body: { name: "Test host", kind: "job", jobs } })).token;
    },
    /** On the same port and data. */
    async restart() {
      await kill("SIGTERM");
      await launch(new URL(url).port);
    },
    async stop() {
      await kill("SIGTERM");
      await database?.drop();
      clock?.remove();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
