import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { measureAlerts } from "./alert-figures";
import { measureImport } from "./import-figures";
import { type Install, STOPS, startInstall } from "./install";
import { JOBS, type Load, type Throughput, median, sendRecords } from "./load";
import { type Listening, startListening } from "./processes";
import { describeMachine, makeScratch, row, whole } from "./sheet";
import { measureWrapping } from "./wrap-figures";

const ROUNDS = 3;
const SECONDS = 8;
const PAGE_LOADS = 21;
const IDLE_SECONDS = 30;

async function triagePage({ url, cookie }: Install): Promise<string> {
  const times: number[] = [];
  let html = "";
  for (let load = 0; load < PAGE_LOADS * 2; load += 1) {
    const began = performance.now();
    html = await (await fetch(url, { headers: { cookie, "accept-encoding": "identity" }, redirect: "error" })).text();
    times.push(performance.now() - began);
  }
  if (!html.includes("bench job")) throw new Error("The triage page did not list the jobs.");
  return `${whole(median(times.slice(PAGE_LOADS)))} ms, ${whole(Buffer.byteLength(html) / 1024)} kB`;
}

async function compare(measure: string, ours: Install, bare: Listening, load: Omit<Load, "seconds">): Promise<void> {
  const rounds: Throughput[][] = [[], []];
  // In turns, so that a change in the machine's load falls on both. The first turn only warms up.
  for (let round = 0; round <= ROUNDS; round += 1) {
    for (const [side, { url }] of [ours, bare].entries()) {
      const result = await sendRecords(url, ours.jobToken, { ...load, seconds: round === 0 ? 2 : SECONDS });
      if (round > 0) rounds[side]?.push(result);
    }
  }
  const [a = "", b = ""] = rounds.map((results) => {
    const errors = results.reduce((sum, result) => sum + result.errors, 0);
    const [rate, p99] = [
      median(results.map((result) => result.perSecond)),
      median(results.map((result) => result.p99)),
    ];
    return `${whole(rate)}/s, p99 ${whole(p99)} ms${errors > 0 ? `, ${errors} ERRORS` : ""}`;
  });
  row(measure, a, b);
}

const scratch = makeScratch();
const started: Listening[] = [];
try {
  console.log(describeMachine());
  console.log(
    `${process.env.BENCH_DATABASE_URL ? "PostgreSQL" : "SQLite"}; the load runs on the same cores; medians of ${ROUNDS} rounds of ${SECONDS} s, and of ${PAGE_LOADS} page loads\n`,
  );
  await measureWrapping(scratch);
  console.log();

  await measureAlerts(scratch);
  console.log();

  await measureImport(scratch);
  console.log();

  const ours = await startInstall(scratch);
  started.push(ours);
  const bare = await startListening(["--import", "tsx", "bench/bare-server.ts", join(scratch, "bare.log")]);
  started.push(bare);

  row("", "Resumegate", "bare server");
  row(`triage page, ${whole(JOBS)} jobs, ${STOPS} open stops`, await triagePage(ours));
  await setTimeout(IDLE_SECONDS * 1000);
  row(`memory, ${IDLE_SECONDS} s idle after those pages`, `${whole(ours.megabytes())} MB`);
  await compare("durable records, one a request, 32 connections", ours, bare, { connections: 32, perRequest: 1 });
  await compare("durable records, 500 a request, 4 connections", ours, bare, { connections: 4, perRequest: 500 });
  row("memory, straight after that load", `${whole(ours.megabytes())} MB`);
  row("triage page, with all those runs stored", await triagePage(ours));
} finally {
  for (const server of started) await server.stop();
  rmSync(scratch, { recursive: true });
}
