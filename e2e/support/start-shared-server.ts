import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { type TestServer, startServer } from "./server";

declare module "vitest" {
  export interface ProvidedContext {
    sharedServer: { url: string; adminToken: string; logFile: string };
  }
}

/** Runs once, before a project's tests. It lives long enough to gain from V8's optimiser. */
export default async function startSharedServer(project: TestProject) {
  let server: TestServer;
  async function start() {
    let logFile = "";
    server = await startServer({ nodeFlags: [], log: (text) => logFile && appendFileSync(logFile, `${text}\n`) });
    writeFileSync((logFile = join(server.dataDir, "log")), "");
    project.provide("sharedServer", { url: server.url, adminToken: server.adminToken, logFile });
  }
  await start();
  project.onTestsRerun(() => server.stop().then(start));
  return () => server.stop();
}
