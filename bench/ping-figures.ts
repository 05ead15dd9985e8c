import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { chunks } from "@/lib/base/collections";
import { decisionPath } from "@/lib/protocol/links";
import type { DecisionView } from "@/lib/protocol/periods";
import { cpuMs } from "./cpu-time";
import { signIn, startServer, withServer, type Admin } from "./install";
import { forEachIndex, median } from "./load";
import { timeVisit } from "./pages";
import { memoryDuring } from "./processes";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

const SIZES = [300, 3000];
const ROUNDS = 3;
const TURNS_PER_ROUND = 40;
const MOST_TIMES = 1.5;
const LONGEST_WAIT_MS = 100;

export const PINGS_METHOD = `Daily jobs get ${SIZES.map(whole).join(" and ")} runs, or records of one run, in today's period, and then ${ROUNDS * TURNS_PER_ROUND} more, one at a time.
The figure is the server's CPU time for one request, in ${ROUNDS} rounds in turns after a warm-up. It leaves out PostgreSQL's own, and needs Linux.
Then the largest period is read and changed, while the health check is asked without a pause.`;

interface Target {
  job: string;
  period: string;
  ping(path?: string, body?: string): Promise<unknown>;
  record(fields: object): Promise<unknown>;
  lease(): Promise<unknown>;
}

interface Shape {
  name: string;
  /** The runs that it begins with. Without this, it begins with as many turns. */
  run?: (index: number) => object;
  /** Gives an entry for each request that it made. */
  turn(target: Target, index: number): Promise<unknown[]>;
}

const rid = (): string => `?rid=${randomUUID()}`;
const success = (): object => ({ status: "succeeded" });
const REFUSAL = { status: "refused", refusal: { cause: "done", period: "today", dropped: false } };

const SHAPES: Shape[] = [
  { name: "a ping with a run ID", run: success, turn: async ({ ping }) => [await ping(rid())] },
  { name: "a ping with none", turn: async ({ ping }) => [await ping()] },
  { name: "a start and its success", run: success, turn: async ({ ping }) => [await ping("/start"), await ping()] },
  {
    name: "the same with a run ID",
    run: success,
    turn: async ({ ping }, _index, own = rid()) => [await ping(`/start${own}`), await ping(own)],
  },
  {
    name: "failures among successes",
    run: (index) => ({ status: index % 3 === 0 ? "failed" : "succeeded" }),
    turn: async ({ ping }, index) => [await ping(index % 3 === 0 ? "/fail" : "")],
  },
  {
    name: "a success and its log line",
    run: success,
    turn: async ({ ping }, index, own = rid()) => [await ping(own), await ping(`/log${own}`, `Line ${index}.`)],
  },
  {
    name: "a record of a new run",
    run: success,
    turn: async ({ record }) => [await record({ runId: randomUUID(), status: "succeeded", lastStage: "run" })],
  },
  {
    name: "a start that is refused",
    run: (index) => (index === 0 ? success() : REFUSAL),
    turn: async ({ lease }) => [await lease()],
  },
  { name: "a heartbeat of one run", turn: async ({ record }) => [await record({ runId: "long", status: "running" })] },
];

async function targetOf({ call, url }: Admin, job: string): Promise<Target> {
  // Six hours ago, so that every run belongs to one period and no scheduled time passes.
  const schedule = { cron: `0 ${(new Date().getUTCHours() + 18) % 24} * * *`, timeZone: "UTC" };
  const stages = [{ name: "run", kind: "save", repeatSafe: "same_result" }];
  await call("PUT", `/jobs/${job}`, { schedule, period: { unit: "day" }, stages, graceSeconds: 3600 });
  const { byUuid } = (await (await call("POST", `/jobs/${job}/ping-addresses`, {})).json()) as { byUuid: string };
  const period = new Date(Date.now() - 6 * 3_600_000).toISOString().slice(0, 10);
  const address = url + new URL(byUuid).pathname;
  return {
    job,
    period,
    async ping(path = "", body = "") {
      const answer = await (await fetch(address + path, { method: "POST", body })).text();
      if (answer !== "OK") throw new Error(`A ping of ${job} was answered "${answer}".`);
    },
    record: async (fields) => (await call("POST", "/records", { job, ...fields })).text(),
    async lease() {
      const answer = await call("POST", "/leases", { job, runId: randomUUID(), period });
      if (((await answer.json()) as { granted: boolean }).granted) throw new Error(`A start of ${job} was let in.`);
    },
  };
}

async function filled(server: Admin, shape: Shape, size: number): Promise<Target> {
  const target = await targetOf(server, `pings-${SHAPES.indexOf(shape)}-${size}-${randomUUID().slice(0, 8)}`);
  const { run } = shape;
  if (!run) await forEachIndex(size, (index) => shape.turn(target, index));
  const runs = run
    ? Array.from({ length: size }, (_, index) => ({ job: target.job, runId: `run-${index}`, ...run(index) }))
    : [];
  for (const batch of chunks(runs, 500)) await (await server.call("POST", "/records", batch)).text();
  return target;
}

/** Gives the largest period. */
async function measureShape(server: Admin, shape: Shape, sizes: number[], turns: number): Promise<Target> {
  async function costOf(target: Target): Promise<number> {
    const before = cpuMs(server.pid);
    let requests = 0;
    for (let index = 0; index < turns; index++) requests += (await shape.turn(target, index)).length;
    return (cpuMs(server.pid) - before) / requests;
  }
  const targets: Target[] = [];
  for (const size of [100, ...sizes]) targets.push(await filled(server, shape, size));
  const [warmUp, few, many] = targets as [Target, Target, Target];
  await costOf(warmUp);
  const rounds: [number, number][] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push([await costOf(few), await costOf(many)]);
  const [small, large] = [median(rounds.map(([cost]) => cost)), median(rounds.map(([, cost]) => cost))];
  const goal = `at most ${MOST_TIMES} times (${(large / small).toFixed(2)})`;
  row(shape.name, `${small.toFixed(2)} ms`, `${large.toFixed(2)} ms`, verdict(goal, large <= MOST_TIMES * small));
  return many;
}

async function longestWaitDuring({ url }: Admin, work: Promise<unknown>): Promise<number> {
  const ended = work.then(() => true);
  let longest = 0;
  do {
    const began = performance.now();
    await (await fetch(`${url}/api/health`)).text();
    longest = Math.max(longest, performance.now() - began);
  } while (!(await Promise.race([ended, setTimeout(1, false)])));
  return longest;
}

async function measureWhole(server: Admin, { job, period, record }: Target, size: number): Promise<void> {
  const page = { url: server.url + decisionPath(job, period), cookie: await signIn(server), shows: job };
  const decision = (): Promise<Response> => server.call("GET", `/decision?job=${job}&period=${period}`);
  const { runs } = (await (await decision()).json()) as DecisionView;
  if (runs.length < size) throw new Error(`The decision of ${job} lists only ${runs.length} runs.`);
  let late = 1;
  const cases: [string, () => Promise<unknown>][] = [
    ["its decision", async () => (await decision()).arrayBuffer()],
    ["its page", () => timeVisit(page)],
    ["a late record of an old run", () => record({ runId: `run-${late++}`, status: "succeeded", exitCode: 0 })],
  ];
  row(`a period with ${whole(runs.length)} runs, medians of 5`, "time", "others wait");
  for (const [name, work] of cases) {
    await work();
    const [times, waits]: [number[], number[]] = [[], []];
    for (let turn = 0; turn < 5; turn++) {
      const began = performance.now();
      waits.push(await longestWaitDuring(server, work()));
      times.push(performance.now() - began);
    }
    const goal = verdict(`at most ${LONGEST_WAIT_MS} ms`, median(waits) <= LONGEST_WAIT_MS);
    row(`  ${name}`, ms(median(times)), ms(median(waits)), goal);
  }
}

async function measureAll(server: Admin, short: boolean): Promise<void> {
  const sizes = short ? SIZES.map((size) => size / 10) : SIZES;
  const [few = 0, many = 0] = sizes;
  row("server CPU for one request", `at ${whole(few)}`, `at ${whole(many)}`, "goal");
  const largest: Target[] = [];
  for (const shape of SHAPES) largest.push(await measureShape(server, shape, sizes, short ? 5 : TURNS_PER_ROUND));
  await measureWhole(server, largest[0] as Target, many);
}

export function measurePings({ scratch, short }: Settings): Promise<void> {
  return withServer(startServer(join(scratch, "pings"), process.env.BENCH_DATABASE_URL), async (server) => {
    const idle = await server.megabytes();
    const peak = Math.max(idle, ...(await memoryDuring(server, measureAll(server, short))));
    row("memory, idle before", `${whole(idle)} MB`, "", verdict("under 300 MB", idle < 300));
    row("memory, the most", `${whole(peak)} MB`, "", verdict("under 500 MB", peak < 500));
  });
}
