import { once } from "node:events";
import { type AddressInfo, type Socket, connect, createServer } from "node:net";
import { join, resolve } from "node:path";
import { copyRun, jobFolderIn, numbered } from "@/e2e/support/state-folder";
import { makeJobToken, startServer } from "./install";
import { median } from "./load";
import { runNode } from "./run-node";
import type { Settings } from "./settings";
import { row } from "./sheet";

const INSTALLED = "bin/resumegate.js";
const PROGRAMS = [INSTALLED, "dist/resumegate.mjs"];
const PEAK_MEMORY = "grep VmHWM /proc/$PPID/status >&2";
const GIGABYTE = "yes 'a line of a job log, of about the usual length for one' | head -c 1000000000";

const BACKLOG = 720;
const FAR_MS = 50;

type Environment = Record<string, string>;

export async function measureWrapping({ scratch, short }: Settings): Promise<void> {
  const server = await startServer(join(scratch, "wrap-data"));
  try {
    const env = {
      PATH: process.env.PATH ?? "",
      RESUMEGATE_URL: server.url,
      RESUMEGATE_TOKEN: await makeJobToken(server),
      RESUMEGATE_STATE_DIR: resolve(scratch, "wrap-state"),
    };
    await measureStart(env, short ? 3 : 31);
    await measureTrouble(env, short ? 1 : 5);
    await measureMemory(env);
  } finally {
    await server.stop();
  }
}

async function measureStart(env: Environment, starts: number): Promise<void> {
  const schedule = ["--cron", "0 9 * * *", "--time-zone", "UTC"];
  const bare: number[] = [];
  const sides = [
    ...PROGRAMS.map((program) => ({ program, command: ["true"] })),
    { program: INSTALLED, command: ["sh", "-c", "/bin/true | cat > /dev/null 2>&1"] },
  ].map((side) => ({ ...side, times: [] as number[] }));
  // In turns, so that a change in the machine's load falls on all. The first turn makes the jobs.
  for (let turn = 0; turn <= starts; turn += 1) {
    bare.push((await runNode(["-e", "0"], env)).milliseconds);
    for (const [side, { program, command, times }] of sides.entries()) {
      const args = [program, "run", "--job", `side ${side}`, ...schedule, "--period", `turn ${turn}`, "--", ...command];
      const { milliseconds, errors } = await runNode(args, env);
      if (errors) throw new Error(`${program} did not run cleanly: ${errors}`);
      times.push(milliseconds);
    }
  }
  const base = median(bare.slice(1));
  row(`a bare Node start, median of ${starts}`, `${Math.round(base)} ms`);
  for (const { program, command, times } of sides) {
    row(`wrapping ${command.at(-1)} with ${program}`, `${Math.round(median(times.slice(1)) - base)} ms more`);
  }
}

/** How long after the runner's start its command begins, where the server hangs, or is far and a backlog waits. */
async function measureTrouble(env: Environment, starts: number): Promise<void> {
  const { port } = new URL(env.RESUMEGATE_URL ?? "");
  const passOnLate = (from: Socket, to: Socket): void => {
    from.on("data", (bytes) => setTimeout(() => to.write(bytes), FAR_MS / 2));
    from.on("close", () => setTimeout(() => to.destroy(), FAR_MS)).on("error", () => undefined);
  };
  const far = (socket: Socket): void => {
    const server = connect(Number(port), "127.0.0.1");
    passOnLate(socket, server);
    passOnLate(server, socket);
  };
  const hung = (socket: Socket): void => void socket.resume().on("error", () => undefined);
  const cases = [
    ["a hung server", hung, 0],
    [`${BACKLOG} runs in the journal, and the server ${FAR_MS} ms away`, far, BACKLOG],
    [`${BACKLOG} runs in the journal, and a hung server`, hung, BACKLOG],
  ] as const;

  for (const [number, [title, onConnection, backlog]] of cases.entries()) {
    const proxy = createServer(onConnection).listen(0, "127.0.0.1");
    await once(proxy, "listening");
    const delays: number[] = [];
    for (let turn = 0; turn < starts; turn += 1) {
      const job = `trouble-${number}-${turn}`;
      const own = { ...env, RESUMEGATE_STATE_DIR: join(env.RESUMEGATE_STATE_DIR ?? "", job) };
      if (backlog > 0) await leaveBacklog(job, own, backlog);
      const began = Date.now();
      const { errors } = await runNode([INSTALLED, "run", "--job", job, "--", "sh", "-c", "date +began=%s%3N >&2"], {
        ...own,
        RESUMEGATE_URL: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
      });
      delays.push(Number(/began=(\d+)/.exec(errors)?.[1]) - began);
    }
    proxy.close();
    row(`the command's start with ${title}, worst of ${starts}`, `${Math.max(...delays)} ms`);
  }
}

/** One run is real, and the others are copies of it. */
async function leaveBacklog(job: string, env: Environment, runs: number): Promise<void> {
  await runNode([INSTALLED, "run", "--job", job, "--period", "seed", "--", "true"], { ...env, RESUMEGATE_URL: "" });
  copyRun(jobFolderIn(env.RESUMEGATE_STATE_DIR ?? "", job), "seed", numbered(runs - 1));
}

async function measureMemory(env: Environment): Promise<void> {
  for (const flags of [[], ["--send-log"]]) {
    const peaks: string[] = [];
    for (const printing of ["true", GIGABYTE]) {
      const command = ["sh", "-c", `${printing}; ${PEAK_MEMORY}`];
      const { errors } = await runNode([INSTALLED, "run", "--job", "loud", ...flags, "--", ...command], env);
      const [, kilobytes] = /(\d+) kB/.exec(errors) ?? [];
      if (!kilobytes) throw new Error(`The runner's memory could not be read: ${errors}`);
      peaks.push(`${Math.round(Number(kilobytes) / 1024)} MB`);
    }
    row(["runner's peak memory, silent and 1 GB", ...flags].join(" "), peaks.join(" and "));
  }
}
