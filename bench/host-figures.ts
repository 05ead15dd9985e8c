import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { startProxy } from "@/e2e/support/proxy";
import { copyRun, jobFolderIn, numbered, periodFolders, sizeOf } from "@/e2e/support/state-folder";
import { makeJobToken, startServer, withServer } from "./install";
import { median } from "./load";
import { memoryDuring } from "./processes";
import { runNode } from "./run-node";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

export const HOST_METHOD = `A wrapped line with no agent runs against a real server, and its state folder is measured. A long history
and a backlog are copies of one real run's files, which the runner itself then sends. Starts are timed in turns, from
the runner's start until its command begins, and until the runner exits. The times are medians.`;

const BIN = resolve("bin/resumegate.js");
const AT_MOST = 1.5;
const KEEP_ALL = { RESUMEGATE_KEEP_DAYS: "1" };

type Environment = Record<string, string>;

/** One job, with a state folder of its own. */
interface JobHost {
  state: string;
  folder: string;
  run(line: string, flags?: string[], env?: Environment): ReturnType<typeof runNode>;
  /** Sends what waits, and removes nothing. */
  flush(env?: Environment): Promise<unknown>;
  runOffline(line: string, runs: number): Promise<void>;
}

function hostOf(job: string, scratch: string, address: Environment): JobHost {
  const state = resolve(scratch, "host-state", job);
  const env = { PATH: process.env.PATH ?? "", RESUMEGATE_STATE_DIR: state, ...address };
  const folder = jobFolderIn(state, job);
  const run = (line: string, flags: string[] = [], more: Environment = {}): ReturnType<typeof runNode> =>
    runNode(
      [BIN, "run", "--job", job, ...flags, "--", "sh", "-c", line],
      { ...env, ...more },
      line === "false" ? 1 : 0,
    );
  return {
    state,
    folder,
    run,
    flush: (more: Environment = {}) => runNode([BIN, "flush"], { ...env, ...KEEP_ALL, ...more }),
    async runOffline(line: string, runs: number): Promise<void> {
      await run(line, ["--period", "seed"], { RESUMEGATE_TOKEN: "" });
      copyRun(folder, "seed", numbered(runs - 1));
    },
  };
}

type Hosts = (job: string) => JobHost;

export function measureHost({ scratch, short }: Settings): Promise<void> {
  return withServer(startServer(join(scratch, "host-data"), process.env.BENCH_DATABASE_URL), async (server) => {
    const address = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await makeJobToken(server) };
    const hosts: Hosts = (job) => hostOf(job, scratch, address);
    const idle = await server.megabytes();
    const work = (async () => {
      await measureFolder(hosts, short ? 2 : 25);
      await measureBacklog(hosts, server.url, short ? 40 : 4000);
      await measureStarts(hosts, short ? 20 : 1000, short ? 1 : 11);
    })();
    const peak = Math.max(idle, ...(await memoryDuring(server, work)));
    const goal = verdict("under 300 and 500 MB", idle < 300 && peak < 500);
    row("the server's memory, idle and at most", `${whole(idle)} and ${whole(peak)} MB`, "", goal);
  });
}

/** The folder swings by a few periods, so each figure is the largest of the last runs. */
async function measureFolder(hosts: Hosts, runs: number): Promise<void> {
  const host = hosts("healthy");
  const sizes: ReturnType<typeof sizeOf>[] = [];
  while (sizes.length < 10 * runs) {
    const { errors } = await host.run("true");
    if (errors) throw new Error(`The run was not clean: ${errors}`);
    sizes.push(sizeOf(host.state));
  }
  for (const [measure, unit, name] of [["bytes", 1024, "KB"] as const, ["inodes", 1, "inodes"] as const]) {
    const [few = 0, many = 0] = [runs, 10 * runs].map((count) =>
      Math.max(...sizes.slice(Math.max(0, count - 8), count).map((size) => size[measure])),
    );
    const figures = `${whole(few / unit)} and ${whole(many / unit)} ${name}`;
    row(`the state folder after ${runs} and ${10 * runs} runs`, figures, "", verdict("bounded", many <= few * 1.1));
  }
}

async function measureBacklog(hosts: Hosts, url: string, runs: number): Promise<void> {
  const cases = [
    ["plain", "true", runs],
    ["two-item", `printf 'a\\nb\\n' | '${process.execPath}' '${BIN}' each -- true {}`, runs / 4],
  ] as const;
  for (const [kind, line, count] of cases) {
    const host = hosts(`backlog-${kind}`);
    await host.runOffline(line, count);
    let [requests, lastAnswerAt] = [0, 0];
    const proxy = await startProxy(url, async (route, forward) => {
      const answer = await forward();
      if (!route.endsWith("/settled")) [requests, lastAnswerAt] = [requests + 1, performance.now()];
      return answer;
    });
    const began = performance.now();
    await host.flush({ RESUMEGATE_URL: proxy.url }).finally(proxy.close);
    if (readdirSync(join(host.folder, "outbox")).length > 0) throw new Error("Some of the backlog was not sent.");
    const goal = verdict("in batches", requests <= 5 + count / 50);
    row(`a backlog of ${whole(count)} ${kind} runs`, `${requests} requests`, ms(lastAnswerAt - began), goal);
  }
}

async function measureStarts(hosts: Hosts, few: number, turns: number): Promise<void> {
  const histories = [["settled periods left by an earlier release", "true"] as const, ["open stops", "false"] as const];
  for (const [title, line] of histories) {
    const sides = [few, 10 * few].map((count) => ({
      count,
      host: hosts(`${line}-${count}`),
      begins: [] as number[],
      exits: [] as number[],
    }));
    for (const { host, count } of sides) {
      await host.runOffline(line, count);
      await host.flush();
    }
    for (let turn = 0; turn < turns; turn++) {
      for (const { host, begins, exits } of sides) {
        const began = Date.now();
        const { errors, milliseconds } = await host.run("date +began=%s%3N >&2");
        begins.push(Number(/began=(\d+)/.exec(errors)?.[1]) - began);
        exits.push(milliseconds);
      }
    }
    console.log(`With ${sides.map(({ count }) => whole(count)).join(" and ")} ${title}:`);
    for (const [measure, name] of [["begins", "the command begins"] as const, ["exits", "the runner exits"] as const]) {
      const [small = 0, large = 0] = sides.map((side) => median(side[measure]));
      row(
        `  ${name} after`,
        `${ms(small)} and ${ms(large)}`,
        "",
        verdict(`at most ${AT_MOST} times`, large <= small * AT_MOST),
      );
    }
    row("  its slowest exit", sides.map(({ exits }) => ms(Math.max(...exits))).join(" and "));
    const gone = sides.map(({ host, count }) => whole(count + turns - periodFolders(host.folder).length));
    row(`  folders removed in ${turns} starts`, gone.join(" and "));
  }
}
