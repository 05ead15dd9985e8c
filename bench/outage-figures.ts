import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { testClock } from "@/e2e/support/clock";
import type { WatcherHealth } from "@/lib/protocol/periods";
import type { Wall } from "@/lib/protocol/wall";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { cpuMs } from "./cpu-time";
import { startServer, withServer, type Admin } from "./install";
import { forEachIndex, median } from "./load";
import { memoryDuring } from "./processes";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

export const OUTAGE_METHOD = `250 five-minute jobs are defined, and the server is started a week later: timed from the start of its process to its first granted start.
Once it has caught up, 750 more are defined, and all 1,000 miss another week. Meanwhile /api/health and a start are each asked for every 50 ms.
The earlier starts go by a clock that is set back. The last has the true one.`;

const WEEK = 7 * DAY;
const TIMES_IN_WEEK = 7 * 288;
const ASK_EVERY_MS = 50;
const GIVE_UP_MS = 170_000;

function defineJobs({ call }: Admin, first: number, count: number): Promise<void> {
  const definition = { schedule: { cron: "*/5 * * * *", timeZone: "Asia/Tokyo" } };
  return forEachIndex(count, async (index) => (await call("PUT", `/jobs/outage-${first + index}`, definition)).text());
}

let starts = 0;

async function startRun({ call }: Admin): Promise<void> {
  const runId = `run-${starts++}`;
  const answer = await call("POST", "/leases", { job: `outage-visitor-${starts % 50}`, period: runId, runId });
  const { granted } = (await answer.json()) as { granted: boolean };
  if (!granted) throw new Error("A start was refused.");
}

async function hasCaughtUp({ url }: Admin): Promise<boolean> {
  return ((await (await fetch(`${url}/api/health`)).json()) as { watcher: WatcherHealth }).watcher.fresh;
}

/** The time of each answer, until the watcher has caught up. */
async function askUntilCaughtUp(server: Admin): Promise<{ health: number[]; start: number[] }> {
  const giveUpAt = performance.now() + GIVE_UP_MS;
  let caughtUp = false;
  async function keepAsking(ask: () => Promise<unknown>): Promise<number[]> {
    const times: number[] = [];
    while (!caughtUp && performance.now() < giveUpAt) {
      const began = performance.now();
      await ask();
      times.push(performance.now() - began);
      await setTimeout(ASK_EVERY_MS);
    }
    return times;
  }
  const [health, start] = await Promise.all([
    keepAsking(async () => (caughtUp = await hasCaughtUp(server))),
    keepAsking(() => startRun(server)),
  ]);
  return { health, start };
}

async function countMissed({ call }: Admin): Promise<number> {
  return ((await (await call("GET", "/wall")).json()) as Wall).counts.not_started;
}

export async function measureOutage({ scratch, short }: Settings): Promise<void> {
  const [few, all] = short ? [25, 100] : [250, 1000];
  const start = (env?: Record<string, string>): Promise<Admin> =>
    startServer(join(scratch, "outage"), process.env.BENCH_DATABASE_URL, env);
  const clock = testClock(Date.now() - 2 * WEEK);
  await withServer(start(clock.env), async (server) => {
    await defineJobs(server, 0, few);
    const allowed = { overlap: "allow" };
    await forEachIndex(50, async (index) =>
      (await server.call("PUT", `/jobs/outage-visitor-${index}`, allowed)).text(),
    );
  });

  await clock.set(Date.now() - WEEK);
  let missedBefore = 0;
  let began = performance.now();
  await withServer(start(clock.env), async (server) => {
    await startRun(server);
    const took = performance.now() - began;
    row(`Start after a week's outage, ${whole(few)} jobs`, ms(took), "", verdict("serving within 3 s", took <= 3000));
    await askUntilCaughtUp(server);
    await defineJobs(server, few, all - few);
    missedBefore = await countMissed(server);
  }).finally(clock.remove);

  began = performance.now();
  await withServer(start(), async (server) => {
    await startRun(server);
    row(`The same, ${whole(all)} jobs`, ms(performance.now() - began));
    const asking = askUntilCaughtUp(server);
    const peak = Math.max(await server.megabytes(), ...(await memoryDuring(server, asking)));
    const [seconds, cpuSeconds] = [(performance.now() - began) / 1000, cpuMs(server.pid) / 1000];
    const missed = (await countMissed(server)) - missedBefore;
    // A job's latest time may be within its grace, and setting up takes a few.
    const isWhole = missed >= all * (TIMES_IN_WEEK - 3);
    row(
      `Caught up on ${whole(missed)} missed times`,
      `${seconds.toFixed(1)} s`,
      `${cpuSeconds.toFixed(1)} s of CPU`,
      verdict("within a minute", isWhole && seconds <= 60),
    );
    const { health, start: starting } = await asking;
    const worst = Math.max(...health);
    const spread = (times: number[]): string => `${ms(median(times))}, ${ms(Math.max(...times))}`;
    row("  /api/health meanwhile: median, worst", spread(health), "", verdict("at most 100 ms", worst <= 100));
    row("  A start meanwhile: median, worst", spread(starting));
    row("  Memory at most", `${whole(peak)} MB`, "", verdict("under 500 MB", peak < 500));
    await setTimeout(short ? 0 : 15_000);
    const idle = await server.megabytes();
    row("  Memory when idle afterwards", `${whole(idle)} MB`, "", verdict("under 300 MB", idle < 300));
  });
}
