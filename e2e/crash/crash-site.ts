import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { startChat } from "@/examples/daily-report/chat/server.mjs";
import { makeFolders } from "@/examples/daily-report/folders.mjs";
import { writeSales } from "@/examples/daily-report/sales.mjs";
import { writeExampleConfig } from "@/lib/entry/demo/example-host";
import { loadConfig, type HostJob } from "@/lib/runner/config/load-config";
import { removeFolder } from "../support/clean-up";
import { RESUMEGATE_BIN, startNode } from "../support/example-process";
import { startServer } from "../support/server";
import type { Desk } from "./recover";
import { startTrapped } from "./trapped-run";

// A short silence saves waiting. On a busy machine it also stops live runs by mistake, so resumes have no cap.
const SETTINGS = { schedule: null, period: undefined, silenceSeconds: 4, caps: { resumes: null } };

/** In the graph, the example's notify needs only aggregate, and so runs beside its save. */
export type Shape = "line" | "graph";

export type CrashSite = Awaited<ReturnType<typeof openCrashSite>>;

/** A server, an agent, the chat, and `lanes` copies of the example job, so that several periods can crash at once. */
export async function openCrashSite(lanes: number, shape: Shape) {
  const folder = mkdtempSync(path.join(tmpdir(), "resumegate-crash-"));
  const [server, chat] = await Promise.all([startServer(), startChat(folder)]);
  const names = Array.from({ length: lanes }, (_, lane) => `report-${lane}`);
  const configure = (settings: object) =>
    loadConfig(writeExampleConfig(folder, Object.fromEntries(names.map((name) => [name, settings])))).jobs;
  const line = configure(SETTINGS);
  const stages = line[0]!.stages.map((stage) => (stage.name === "notify" ? { ...stage, needs: ["aggregate"] } : stage));
  const jobs = shape === "line" ? line : configure({ ...SETTINGS, stages });
  for (const job of jobs) await server.ok("PUT", `/jobs/${job.name}`, { body: job.definition });

  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await server.jobToken(), RESUMEGATE_RETRY_SECONDS: "1" };
  const agent = startNode([RESUMEGATE_BIN, "agent"], { cwd: folder, env });
  await agent.printed(/waiting for resume requests/);
  const [{ token }, lead] = [await server.person("responder"), await server.person("lead")];
  const desk: Desk = { call: (method, to, options) => server.api(method, to, { ...options, token }), leadId: lead.id };

  return {
    folder,
    server,
    chat,
    jobs,
    desk,
    deliverInput(job: HostJob, period: string) {
      makeFolders(folder, job.name);
      writeSales(folder, job.name, period);
    },
    start(job: HostJob, period: string, holds?: string[]) {
      const command = [process.execPath, RESUMEGATE_BIN, "run", job.name, "--period", period];
      return startTrapped({ command, cwd: folder, env, scratch: folder }, holds);
    },
    async killServer() {
      await server.kill("SIGKILL");
      if (await server.api("GET", "/me").catch(() => null)) throw new Error("The server outlived its kill.");
    },
    /** Removing the folder lets go of any process that is still held. */
    async close() {
      await agent.stop();
      await Promise.all([server.stop(), chat.stop()]);
      await removeFolder(folder);
    },
  };
}
