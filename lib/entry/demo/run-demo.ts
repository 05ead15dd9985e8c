import { once, setMaxListeners } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { startChat } from "@/examples/daily-report/chat/server.mjs";
import { startMailServer } from "@/examples/invoices/mail-server/server.mjs";
import { findJob, loadConfig } from "@/lib/runner/config/load-config";
import { runDrills, sendDrillReport } from "@/lib/runner/drills/run-drills";
import { ServerClient } from "@/lib/runner/server/server-client";
import { pause } from "@/lib/runner/system/pause";
import { DRILLED_JOB, demoChain, demoJobs } from "./demo-jobs";
import { addPerson, serveSignInLink, type Credentials } from "./demo-people";
import { startDemoServer } from "./demo-server";
import { HOST_NAME, writeExampleConfig, exampleHost, startAgent } from "./example-host";
import { playChain } from "./play-chain";
import { playMonth } from "./play-month";
import { playNight, waitForFindings } from "./play-night";

export interface ReadyDemo extends Credentials {
  link: string;
  url: string;
  chatUrl: string;
  mailUrl: string;
  folder: string;
}

interface DemoOptions {
  port: number;
  pages: boolean;
  signal: AbortSignal;
  onReady(demo: ReadyDemo): void;
}

type CleanUp = () => Promise<unknown>;

/** Runs until `signal` aborts, and leaves no process or file behind. */
export async function runDemo(options: DemoOptions): Promise<void> {
  const ending = new AbortController();
  // All the jobs' commands and probes listen at once.
  setMaxListeners(0, ending.signal);
  options.signal.addEventListener("abort", () => ending.abort(options.signal.reason));
  const cleanUps: CleanUp[] = [];
  try {
    await play({ ...options, signal: ending.signal }, cleanUps);
  } catch (error) {
    // Ctrl-C reaches the server too, and a call to it can fail before this process has heard the signal.
    await pause(250, options.signal);
    if (!options.signal.aborted) throw error;
  } finally {
    ending.abort("the demo is ending");
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

async function play({ port, pages, signal, onReady }: DemoOptions, cleanUps: CleanUp[]): Promise<void> {
  const stopped = once(signal, "abort").then(() => null);
  const folder = await mkdtemp(path.join(tmpdir(), "resumegate-demo-"));
  cleanUps.push(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  const chat = await startChat(folder);
  cleanUps.push(chat.stop);
  const mail = await startMailServer(folder, { dropAfter: 312 });
  cleanUps.push(mail.stop);

  const jobs = demoJobs(Date.now(), folder, chat.url, mail);
  const chain = demoChain(Date.now(), folder);
  const configFile = writeExampleConfig(folder, {
    ...Object.fromEntries(jobs.map((job) => [job.name, job.changes])),
    ...chain,
  });
  const config = loadConfig(configFile);
  const dataDir = path.join(folder, "server");
  const ranTonight = jobs.filter(({ night }) => night === "routine").map(({ name }) => name);
  await playMonth(dataDir, config.jobs, ranTonight, Date.now());

  const server = await startDemoServer({ dataDir, port, pages });
  cleanUps.push(server.stop);
  const { url } = server;
  const admin = new ServerClient({ url, token: server.adminToken });
  const { token } = await admin.callOnce<{ token: string }>("POST", "/tokens", {
    body: { name: HOST_NAME, kind: "job" },
  });
  const host = exampleHost({ url, token }, signal);

  const scene = { admin, host, chat, folder };
  const chainJobs = Object.keys(chain).map((name) => findJob(config, name));
  const nights = [
    playChain(scene, chainJobs),
    ...jobs.map((job) => playNight(scene, findJob(config, job.name), job.night)),
  ];
  cleanUps.push(() => Promise.allSettled(nights));
  const [credentials] = await Promise.all([
    addPerson(admin, { name: "demo-admin", email: "night@example.com", role: "admin" }),
    addPerson(admin, { name: "demo-lead", email: "day@example.com", role: "lead" }),
    ...nights,
  ]);

  const agent = await startAgent(host, configFile);
  cleanUps.push(() => agent.ended);
  await waitForFindings(admin, signal);
  const signIn = await serveSignInLink(url, credentials);
  cleanUps.push(signIn.stop);
  if (signal.aborted) return;
  onReady({ ...credentials, link: signIn.link, url, chatUrl: chat.url, mailUrl: mail.pageUrl, folder });

  // Only now, so that nobody waits for it. If it cannot be sent, the job's page goes on saying that it has had no drill.
  const drill = runDrills(host, findJob(config, DRILLED_JOB))
    .then((report) => sendDrillReport(host.server, DRILLED_JOB, report))
    .catch(() => undefined);
  cleanUps.push(() => drill);

  const lastWords = await Promise.race([stopped, server.ended]);
  if (lastWords !== null) throw new Error(`The demo's server has stopped. ${lastWords}`);
}
