import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import pg from "pg";
import { testClock } from "@/e2e/support/clock";
import type { AlertView } from "@/lib/protocol/alerts";
import type { LeaseAnswer } from "@/lib/protocol/leases";
import { copyPeriods } from "./copy-rows";
import { makeJobToken, signIn, startServer, withServer, type Admin } from "./install";
import { ENDINGS, runnerStart } from "./runner-start";
import { meterCpu, untilQuiet, type CpuMeter } from "./server-cpu";
import type { Settings } from "./settings";

export interface Install extends Admin {
  cpu: CpuMeter;
  cookie: string;
  /** How many times the smaller sizes it has. */
  scale: number;
  /** With a job's token. */
  post<Answer>(path: string, body: unknown): Promise<Answer>;
  /** The IDs of each job's latest runs, which a runner still keeps. */
  keptRuns: Map<string, string[]>;
}

interface Place {
  dataDir: string;
  databaseUrl: string;
}

export type Fill = (place: Place, scale: number) => Promise<void>;

export const SIZES = { healthy: 52_560, stops: 1000, missed: 1008 };
export const MINUTE = 60_000;
const KEPT_RUNS = 5;

async function runOn(connectionString: string, sql: string): Promise<void> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  await client.query(sql).finally(() => client.end());
}

/** On PostgreSQL, a database of its own beside the one that was named. */
async function withPlace({ scratch }: Settings, work: (place: Place) => Promise<void>): Promise<void> {
  const name = `resumegate_bench_${randomBytes(6).toString("hex")}`;
  const [dataDir, named] = [join(scratch, name), process.env.BENCH_DATABASE_URL];
  if (!named) return work({ dataDir, databaseUrl: "" });
  await runOn(named, `CREATE DATABASE ${name}`);
  const databaseUrl = Object.assign(new URL(named), { pathname: name }).href;
  await work({ dataDir, databaseUrl }).finally(() => runOn(named, `DROP DATABASE ${name} WITH (FORCE)`));
}

function serving(place: Place, scale: number, work: (install: Install) => Promise<void>): Promise<void> {
  return withServer(startServer(place.dataDir, place.databaseUrl), async (server) => {
    const headers = { authorization: `Bearer ${await makeJobToken(server)}` };
    async function post<Answer>(path: string, body: unknown): Promise<Answer> {
      const reply = await fetch(`${server.url}/api/v1${path}`, { method: "POST", headers, body: JSON.stringify(body) });
      if (!reply.ok) throw new Error(`POST ${path}: ${await reply.text()}`);
      return (await reply.json()) as Answer;
    }
    const cookie = await signIn(server);
    const cpu = await meterCpu(server.pid, place.databaseUrl);
    await work({ ...server, cpu, cookie, scale, post, keptRuns: new Map() }).finally(() => cpu.close());
  });
}

/** Two servers, of which the second has ten times the history. */
export function withInstalls(
  settings: Settings,
  fill: Fill,
  work: (small: Install, large: Install) => Promise<void>,
): Promise<void> {
  const scale = settings.short ? 0.1 : 1;
  return withPlace(settings, (one) =>
    withPlace(settings, async (other) => {
      await Promise.all([fill(one, scale), fill(other, 10 * scale)]);
      await serving(one, scale, (small) =>
        serving(other, 10 * scale, async (large) => {
          await Promise.all([untilQuiet(small.cpu), untilQuiet(large.cpu)]);
          await work(small, large);
        }),
      );
    }),
  );
}

/** A start as the runner makes it, and the record that ends it. With no ending, it has to be refused. */
export async function runJob(install: Install, job: string, ending: object | null, period?: string): Promise<string> {
  const kept = install.keptRuns.get(job) ?? [];
  const start = runnerStart(job, period, kept);
  const answer = await install.post<LeaseAnswer>("/leases", start);
  if (answer.granted !== !!ending) throw new Error(`${job}: ${answer.refusal?.message ?? "it was not refused."}`);
  install.keptRuns.set(job, [...kept, start.runId].slice(-KEPT_RUNS));
  if (ending) await install.post("/records", { job, period: answer.period, runId: start.runId, ...ending });
  return answer.period;
}

type Jobs = Record<string, [definition: object, ending: object]>;

/** Each job runs three times through the API, and its last period is copied to each earlier minute. */
async function grow(
  place: Place,
  jobs: Jobs,
  periods: number,
  more?: (install: Install) => Promise<unknown>,
): Promise<void> {
  const names: string[] = [];
  await serving(place, 0, async (install) => {
    for (const [job, [definition, ending]] of Object.entries(jobs)) {
      await install.call("PUT", `/jobs/${job}`, definition);
      // A notepad must come last, because it can refuse the next start.
      for (let count = 0; count < 2; count += 1) await runJob(install, job, { ...ending, notepad: undefined });
      names.push(`'${await runJob(install, job, ending)}'`);
    }
    await more?.(install);
  });
  await copyPeriods(place, {
    where: `"name" IN (${names.join(", ")})`,
    times: Math.round(periods) - 3,
    everyMs: MINUTE,
  });
}

export const fillHealthy: Fill = (place, scale) =>
  grow(place, { healthy: [{}, ENDINGS.success] }, SIZES.healthy * scale);

const NOTEPAD = { notepad: { cursor: "1" } };
const STOPPED: Jobs = {
  doubted: [{}, ENDINGS.inDoubt],
  held: [{}, { ...ENDINGS.inDoubt, ...NOTEPAD }],
  unsent: [{ catchUp: "latest" }, { ...ENDINGS.unsent, ...NOTEPAD }],
  failing: [{ catchUp: "latest", alertAfter: 3 }, ENDINGS.harmless],
  upstream: [{}, ENDINGS.harmless],
};
const MINUTELY = { schedule: { cron: "* * * * *", timeZone: "UTC" }, graceSeconds: 0 };
const MISSED = { missed: MINUTELY, "missed-poller": { ...MINUTELY, catchUp: "latest" } };

async function openPeriods({ call }: Admin, job: string): Promise<number> {
  const { items } = (await (await call("GET", `/alerts?job=${job}&open=true`)).json()) as { items: AlertView[] };
  return items[0]?.openPeriods ?? 0;
}

/** The minutely jobs are defined by a server whose clock is behind, so the next one finds that it has missed their starts. */
export const fillStops: Fill = async (place, scale) => {
  const missed = Math.round(SIZES.missed * scale);
  const clock = testClock(Date.now() - (missed + 1) * MINUTE);
  await withServer(startServer(place.dataDir, place.databaseUrl, clock.env), async ({ call }) => {
    for (const [job, definition] of Object.entries(MISSED)) await call("PUT", `/jobs/${job}`, definition);
  }).finally(clock.remove);
  await grow(place, STOPPED, SIZES.stops * scale, async (install) => {
    await install.call("PUT", "/jobs/downstream", { needs: ["upstream"] });
    for (const job of Object.keys(MISSED)) while ((await openPeriods(install, job)) < missed) await setTimeout(200);
  });
};
