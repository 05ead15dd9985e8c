import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "./browser";
import { endProcess, removeFolder } from "./clean-up";
import type { TestClock } from "./clock";
import { BIN, type TestServer } from "./server";

type Server = TestServer & { clock?: TestClock };

function jobHost(server: Server, token: string, home: string, children: ChildProcess[]) {
  const env = {
    HOME: home,
    PATH: `${home}/bin:/usr/bin:/bin`,
    RESUMEGATE_URL: server.url,
    RESUMEGATE_TOKEN: token,
    ...server.clock?.env,
  } as any;
  const write = (name: string, text: string) => writeFileSync(join(home, name), text, { mode: 0o755 });
  mkdirSync(join(home, "bin"));
  write("bin/resumegate", `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`);
  function start(script: string) {
    const child = spawn("sh", ["-c", script], { cwd: home, env, stdio: "ignore" });
    children.push(child);
    return child;
  }
  return {
    home,
    write,
    read: (name: string) => readFileSync(join(home, name), "utf8"),
    /** Gives the exit code. */
    sh: async (script: string): Promise<number> => (await once(start(script), "exit"))[0],
    startAgent: () => void start("exec resumegate agent"),
  };
}

/** Adds `newHost`: an empty home with the runner and a job token, on the server's clock. It goes when the test ends. */
export const test = base.extend<{ newHost: (server: Server) => Promise<ReturnType<typeof jobHost>> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  newHost: async ({}, provide) => {
    const folder = mkdtempSync(join(tmpdir(), "resumegate-host-"));
    const children: ChildProcess[] = [];
    await provide(async (server) => jobHost(server, await server.jobToken(), mkdtempSync(join(folder, "h")), children));
    await Promise.all(children.map((child) => endProcess(child)));
    await removeFolder(folder);
  },
});
