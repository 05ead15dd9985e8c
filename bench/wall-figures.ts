import { setTimeout } from "node:timers/promises";
import { largeSize, withGrownInstall } from "./grown-install";
import { type Admin, STOP } from "./install";
import { jobName, median, percentile } from "./load";
import type { Settings } from "./settings";
import { ms, row, verdict, whole } from "./sheet";

const WALLS = 100;
const RECORDS = 50;
const GIVE_UP_MS = 30_000;

export const WALL_METHOD = `${WALLS} walls' event streams on the larger of those servers. ${RECORDS} records, one after another, each stop a job. The time
runs from sending one until a stream carries it, for each record and each stream. Drawing in a browser is not included.`;

async function timed(read: () => Promise<Response>): Promise<number> {
  const began = performance.now();
  const reply = await read();
  if (!reply.ok) throw new Error(`${reply.url} answered ${reply.status}.`);
  await reply.arrayBuffer();
  return performance.now() - began;
}

async function measureArrivals({ call }: Admin, openStops: number, records: number): Promise<number[]> {
  /** For each wall, how many stopped jobs it shows, and since when. */
  const shown: { count: number; at: number }[] = [];
  async function follow(wall: number): Promise<void> {
    const { body } = await call("GET", "/wall/events");
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? [])
      for (const [, count] of text.matchAll(/"stoppedJobs":(\d+)/g))
        if (shown[wall]?.count !== Number(count)) shown[wall] = { count: Number(count), at: performance.now() };
  }
  async function untilAllShow(stops: number): Promise<void> {
    for (const began = Date.now(); shown.filter(({ count }) => count === stops).length < WALLS; await setTimeout(2))
      if (Date.now() - began > GIVE_UP_MS) throw new Error(`Not every wall came to show ${stops} stopped jobs.`);
  }

  // They end with the server.
  for (let wall = 0; wall < WALLS; wall += 1) follow(wall).catch(() => undefined);
  await untilAllShow(openStops);
  const times: number[] = [];
  for (let sent = 0; sent < records; sent += 1) {
    const began = performance.now();
    await (
      await call("POST", "/records", { job: jobName(10 * sent + 1), period: "today", runId: "1", ...STOP })
    ).text();
    await untilAllShow(openStops + sent + 1);
    times.push(...shown.map(({ at }) => at - began));
  }
  return times;
}

export function measureWall(settings: Settings): Promise<void> {
  const jobs = largeSize(settings);
  return withGrownInstall(settings, jobs, async (server) => {
    const headers = { authorization: `Bearer ${server.adminToken}` };
    row(`the wall's first read, of all ${whole(jobs)} jobs`, ms(await timed(() => server.call("GET", "/wall"))));
    const scrapes: number[] = [];
    while (scrapes.length < 21) scrapes.push(await timed(() => fetch(`${server.url}/api/metrics`, { headers })));
    row("a scrape of the metrics", ms(median(scrapes)));

    const times = await measureArrivals(server, jobs / 10, settings.short ? 5 : RECORDS);
    const p99 = percentile(times, 99);
    const goal = verdict("under 1 s", p99 < 1000);
    row(`a record to ${WALLS} open walls, 99th percentile`, ms(p99), `median ${ms(median(times))}`, goal);
  });
}
