import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CONNECTIONS, type DailyInstall, prepareLoads, withDailyInstall } from "./daily-install";
import { withServer } from "./install";
import { JOBS, type Load, type Throughput, median, pingLoad, recordLoad } from "./load";
import { PAGE_LOADS, timePages } from "./pages";
import { memoryDuring, startListening } from "./processes";
import type { Settings } from "./settings";
import { NO_PEER, ms, row, verdict, whole } from "./sheet";

const ROUNDS = 3;
const SECONDS = 6;
const IDLE_SECONDS = 30;

export const RATES_METHOD = `${whole(JOBS)} daily jobs and 100 open stops, with the load on the same cores. Each record ends a new run in a new period, and
so does each ping, on ${whole(JOBS)} further checks that expect one a day. Both are answered only once synced.
Medians of ${ROUNDS} rounds of ${SECONDS} s, and of ${PAGE_LOADS} page loads, in turns after a warm-up.
The bare server only appends each request to a file and syncs.`;

function aTenth(ours: number, theirs: number | undefined): string {
  return theirs ? verdict(`a tenth (${(theirs / ours).toFixed(1)} times as fast)`, ours <= theirs / 10) : NO_PEER;
}

async function measureTriage({ triage, megabytes }: DailyInstall, { peer, short }: Settings): Promise<void> {
  const list = peer ? [{ url: peer.list, cookie: peer.cookie, shows: "checks-row" }] : [];
  const [ours = NaN, theirs] = await timePages([triage, ...list], short);
  row("the triage page, and Healthchecks' list", ms(ours), theirs ? ms(theirs) : "", aTenth(ours, theirs));
  await setTimeout(short ? 1000 : IDLE_SECONDS * 1000);
  const idle = await megabytes();
  row(`memory, ${IDLE_SECONDS} s idle after those pages`, `${whole(idle)} MB`, "", verdict("under 300 MB", idle < 300));
}

/** In turns, so that a change in the machine's load falls on all. The first turn only warms up. */
async function inTurns(loads: Load[], short: boolean): Promise<Throughput[]> {
  const rounds = loads.map((): Throughput[] => []);
  for (const seconds of short ? [1, 2] : [2, ...Array<number>(ROUNDS).fill(SECONDS)])
    for (const [side, load] of loads.entries()) rounds[side]?.push(await load(seconds));
  return rounds.map((all) => ({
    perSecond: median(all.slice(1).map(({ perSecond }) => perSecond)),
    p99: median(all.slice(1).map(({ p99 }) => p99)),
    accepted: all.reduce((sum, { accepted }) => sum + accepted, 0),
    errors: all.reduce((sum, { errors }) => sum + errors, 0),
  }));
}

const rate = ({ perSecond, errors }: Throughput): string => `${whole(perSecond)}/s, ${errors || "no"} errors`;

function rateRow(measure: string, ours: Throughput, theirs: Throughput | undefined, goal: number): void {
  if (!theirs) return row(measure, rate(ours), "", NO_PEER);
  const times = ours.perSecond / theirs.perSecond;
  row(measure, rate(ours), rate(theirs), verdict(`${goal} times (${times.toFixed(1)})`, times >= goal && !ours.errors));
}

function singleRows(what: string, ours: Throughput, theirs: Throughput | undefined): void {
  rateRow(`durable single ${what}, ${CONNECTIONS} connections`, ours, theirs, 20);
  row("  their 99th percentile", ms(ours.p99), theirs ? ms(theirs.p99) : "", aTenth(ours.p99, theirs?.p99));
}

async function measureLoads(install: DailyInstall, bareUrl: string, { peer, short }: Settings): Promise<void> {
  const { pings, records, batches } = await prepareLoads(install);
  const bare = recordLoad(bareUrl, "none", CONNECTIONS);
  const peerLoad = peer ? [pingLoad(peer.origin, peer.pingPaths, CONNECTIONS)] : [];
  const work = inTurns([pings, records, batches, bare, ...peerLoad], short);
  const peak = Math.max(...(await memoryDuring(install, work)));
  const [pinged, single, batched, yardstick, theirs] = (await work) as [
    Throughput,
    Throughput,
    Throughput,
    Throughput,
    Throughput?,
  ];
  singleRows("pings", pinged, theirs);
  singleRows("records", single, theirs);
  const share = single.perSecond / yardstick.perSecond;
  const ofBare = verdict(`45% of its rate (${whole(100 * share)}%)`, share >= 0.45);
  row("  the bare server", rate(yardstick), `p99 ${ms(yardstick.p99)}`, ofBare);
  rateRow("records in batches of 500, 4 connections", batched, theirs, 50);
  row("memory, the most under those loads", `${whole(peak)} MB`, "", verdict("under 500 MB", peak < 500));
}

export function measureRates(settings: Settings): Promise<void> {
  const { scratch, peer } = settings;
  return withDailyInstall(join(scratch, "rates"), async (install) => {
    row("", "Resumegate", peer ? `Healthchecks (${whole(peer.pingPaths.length)})` : "", "goal");
    await measureTriage(install, settings);
    await withServer(startListening(["--import", "tsx", "bench/bare-server.ts", join(scratch, "bare.log")]), (bare) =>
      measureLoads(install, bare.url, settings),
    );
  });
}
