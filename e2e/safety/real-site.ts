import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import type { History, Site } from "@/lib/rules/decision/testing/histories/history";
import { FIRST_DAY, dateOf } from "@/lib/rules/decision/testing/histories/play-days";
import type { Tally } from "@/lib/rules/decision/testing/histories/tally";
import { until } from "../crash/until";
import type { CallOptions } from "../support/api";
import { removeFolder } from "../support/clean-up";
import { testClock } from "../support/clock";
import { startProxy, type Meddler } from "../support/proxy";
import { BIN, startServer } from "../support/server";
import { startDestinationService } from "./destination-service";
import { passOn } from "./meddle";
import { makeHost, type Runner } from "./real-host";
import type { RealJob } from "./real-job";

const HOSTS = 2;

export type RealSite = Awaited<ReturnType<typeof openRealSite>>;

/** The built server, and two hosts with an agent each, under clocks that the test sets. */
export async function openRealSite(histories: History[], tally: Tally) {
  const folder = mkdtempSync(path.join(tmpdir(), "safety-"));
  const [serverClock, hostClock] = [testClock(FIRST_DAY), testClock(FIRST_DAY)];
  const server = await startServer({ clock: serverClock });
  const jobs = new Map<string, RealJob>();
  const destination = await startDestinationService((command, step) => jobs.get(command.job)!.allow(command, step));
  const token = await server.jobToken();
  const plans = histories.map(({ plan }) => plan);
  const hosts = Array.from({ length: HOSTS }, (_, host) =>
    makeHost(
      path.join(folder, `host-${host}`),
      plans.filter((plan) => plan.hosts > host),
      destination.port,
      token,
    ),
  );
  const proxies: { close(): void }[] = [];
  const orphans: (() => void)[] = [];
  let today = dateOf(FIRST_DAY);
  let isClosed = false;

  async function proxy(meddle: Meddler): Promise<string> {
    const started = await startProxy(server.url, meddle);
    proxies.push(started);
    return started.url;
  }

  // An agent serves many jobs, so its requests are told apart by the order that they name.
  const orderJobs = new Map<string, string>();
  const agentUrl = await proxy(async (to, forward, body) => {
    const job = [...orderJobs].find(([id]) => to.includes(id) || body.includes(id))?.[1];
    if (job) return jobs.get(job)!.meddle(to, forward, body);
    const reply = await passOn(forward);
    if (reply !== "drop" && reply.ok && to.endsWith("/orders/wait"))
      for (const order of (await reply.clone().json()).items) orderJobs.set(order.id, order.job);
    return reply;
  });
  const agents: Runner[] = [];
  function keepAgent(host: number): void {
    const env = { RESUMEGATE_URL: agentUrl, RESUMEGATE_RETRY_SECONDS: "5" };
    const agent = hosts[host]!.launch({
      args: ["agent", "--name", `host-${host}`],
      clock: hostClock.file,
      env,
      log: "agent",
    });
    agents[host] = agent;
    void agent.exited.then(() => isClosed || keepAgent(host));
  }

  /** Settles when the server is back from its latest crash. */
  let comeback: Promise<void> | null = null;
  let isDown = false;
  async function killServer(): Promise<boolean> {
    if (isDown) return false;
    isDown = true;
    await server.kill("SIGKILL");
    tally.faults.add("server killed");
    return true;
  }
  async function startAgain(): Promise<void> {
    if (!isClosed) await server.restart();
    isDown = false;
  }
  const asOperator = (...words: string[]) =>
    promisify(execFile)(process.execPath, [BIN, ...words], { env: server.environment });
  const backupFile = path.join(folder, "latest.backup");

  const site: Site = {
    async setClock(time, serverAhead = 0) {
      await comeback;
      today = dateOf(time);
      await Promise.all([serverClock.set(time + serverAhead), hostClock.set(time)]);
      await until("the watcher's pass", async () => {
        const { watcher } = await (
          await fetch(`${server.url}/api/health`, { headers: { connection: "close" } })
        ).json();
        const since = Date.parse(watcher.lastPassAt) - time - serverAhead;
        return since >= 0 && since < 60_000;
      });
    },
    killServer: async () => void (await killServer()),
    startServer: startAgain,
    async backUp() {
      rmSync(backupFile, { force: true });
      await asOperator("backup", backupFile);
    },
    async restore() {
      await comeback;
      isDown = true;
      await server.kill("SIGTERM");
      await asOperator("restore", backupFile, "--replace");
      await startAgain();
    },
    async flushJournals() {
      await comeback;
      const launch = { args: ["flush"], clock: hostClock.file, env: { RESUMEGATE_URL: server.url }, log: "flush" };
      await Promise.all(hosts.map((host) => host.launch(launch).exited));
    },
    async releaseOrphans() {
      await until("every command to end", () => {
        for (const release of orphans.splice(0)) release();
        return destination.commands().length === 0;
      });
    },
  };

  return {
    ...site,
    folder,
    hosts,
    jobs,
    agents,
    proxy,
    hostClock: hostClock.file,
    today: () => today,
    commands: destination.commands,
    /** Holds a command until the orphans are next released. */
    holdOrphan: () => new Promise<void>((release) => orphans.push(release)),
    /** An agent ends at once on a host that has no job yet. */
    startAgents() {
      if (agents.length === 0) hosts.forEach((_, host) => keepAgent(host));
    },
    /** It is started again at once. */
    async crashServer(): Promise<boolean> {
      if (isDown) return false;
      comeback = killServer().then(startAgain);
      return true;
    },
    /** As a person with the admin's token, who tries again once the server is back. */
    async call(method: string, to: string, options?: CallOptions) {
      let answer!: Awaited<ReturnType<typeof server.api>>;
      await until(
        `${method} ${to}`,
        async () => (answer = await server.api(method, to, options).catch(() => null!)),
        200,
      );
      return answer;
    },
    async close({ keepFiles = false } = {}) {
      isClosed = true;
      destination.close();
      for (const each of proxies) each.close();
      await Promise.all([...agents, ...[...jobs.values()].flatMap((job) => job.runners())].map((each) => each.kill()));
      await comeback?.catch(() => undefined);
      await server.stop();
      hostClock.remove();
      if (!keepFiles) await removeFolder(folder);
    },
  };
}
