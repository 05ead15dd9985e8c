import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { startChat, type Chat } from "@/examples/daily-report/chat/server.mjs";
import { makeFolders } from "@/examples/daily-report/folders.mjs";
import { writeSales } from "@/examples/daily-report/sales.mjs";
import { examples } from "@/lib/i18n/en/examples";
import type { Host } from "@/lib/runner/config/host";
import { findJob, loadConfig } from "@/lib/runner/config/load-config";
import { runJob } from "@/lib/runner/runs/run-job";
import { yesterdayInTokyo } from "./demo-jobs";
import { writeExampleConfig, SHORT_NOTIFY_TIMEOUT, exampleHost, startAgent, withEnv } from "./example-host";

export const EXAMPLE_JOB = "example-report";

interface ExampleOptions {
  url: string;
  /** A job token for `EXAMPLE_JOB`. */
  token: string;
  folder: string;
}

export interface Example {
  job: string;
  period: string;
  stop(): Promise<void>;
}

interface Instance extends Example {
  /** Stops it too, but lets a resume that is under way finish. */
  retire(): Promise<void>;
}

const latestByFolder = new Map<string, Promise<Instance | undefined>>();

/** Starts the example's chat and agent. The first time for a folder, it also runs the job up to its timed-out notification. */
export function startExample(options: ExampleOptions): Promise<Example> {
  const folder = path.resolve(options.folder);
  const earlier = latestByFolder.get(folder) ?? Promise.resolve(undefined);
  const started = earlier.then((instance) => instance?.retire()).then(() => start({ ...options, folder }));
  latestByFolder.set(
    folder,
    started.catch(() => undefined),
  );
  return started;
}

async function start({ url, token, folder }: ExampleOptions): Promise<Instance> {
  const [runs, orders] = [new AbortController(), new AbortController()];
  const host = exampleHost({ url, token }, runs.signal);
  const configFile = writeExampleConfig(folder, {
    [EXAMPLE_JOB]: { description: examples.builtIn, schedule: null, period: undefined },
  });

  const chat = await startChat(folder);
  try {
    const period = await runOnce(host, chat, configFile);
    const agent = await startAgent(host, configFile, orders.signal);
    const retire = async (): Promise<void> => {
      orders.abort();
      await agent.ended;
      await chat.stop();
    };
    const stop = (): Promise<void> => {
      runs.abort("the server is stopping");
      return retire();
    };
    return { job: EXAMPLE_JOB, period, stop, retire };
  } catch (error) {
    await chat.stop();
    throw error;
  }
}

async function runOnce(host: Host, chat: Chat, configFile: string): Promise<string> {
  const folder = path.dirname(configFile);
  const marker = path.join(folder, "period.txt");
  if (existsSync(marker)) return readFileSync(marker, "utf8");

  const job = findJob(loadConfig(configFile), EXAMPLE_JOB);
  const period = yesterdayInTokyo(Date.now());
  makeFolders(folder, EXAMPLE_JOB);
  writeSales(folder, EXAMPLE_JOB, period);
  chat.behave(EXAMPLE_JOB, { nextSend: "timeout_before" });
  // Before the run, so that not even a crash in the middle of it leads to a second.
  writeFileSync(marker, period, { flush: true });
  try {
    await runJob(withEnv(host, SHORT_NOTIFY_TIMEOUT), job, { period });
  } catch (error) {
    // It throws only if no stage has started.
    rmSync(marker);
    throw error;
  }
  return period;
}
