import { createHash, randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { chunks } from "@/lib/base/collections";
import { type TestServer, startServer } from "../support/server";
import { awaitLoops } from "./at-work";
import { BLOWS, type Blow } from "./blows";
import { startCluster } from "./cluster";
import type { SentPeriod, SentRecord } from "./load";
import { readBack } from "./read-back";
import { type Traffic, prepareTraffic } from "./traffic";

const LONGEST_WAIT_MS = 150;

interface KillOptions {
  blows: Blow[];
  seed: string;
  onBlow?: (count: number) => void;
  /** Takes what the servers write to standard error. */
  log?: (text: string) => void;
}

function seeded(seed: string) {
  let drawn = 0;
  return (below: number) => createHash("sha256").update(`${seed}/${drawn++}`).digest().readUInt32BE() % below;
}

function countAcknowledged(periods: SentPeriod[]) {
  const records = periods.flatMap((period) => period.records).filter(({ acknowledged }) => acknowledged);
  const sentAs = (way: SentRecord["as"]) => records.filter(({ as }) => as === way).length;
  return {
    records: sentAs("record"),
    leases: sentAs("lease"),
    pings: sentAs("ping"),
    answers: periods.flatMap(({ answers }) => answers).length,
    "resume requests": periods.filter(({ orderId }) => orderId).length,
  };
}

/**
 * Each blow falls a seeded time after its round's first order, with every kind of request in flight. A blow to PostgreSQL
 * needs a cluster of the test's own, which two servers then share.
 */
export async function killTest({ blows, seed, onBlow, log }: KillOptions) {
  const cluster = blows.some((blow) => blow !== "server") ? await startCluster() : null;
  const env = cluster ? { DATABASE_URL: cluster.url, RESUMEGATE_SECRET: randomUUID() } : undefined;
  const waits = seeded(`${seed} waits`);
  const servers: TestServer[] = [];
  let traffic: Traffic | undefined;

  try {
    while (servers.length < (cluster ? 2 : 1)) servers.push(await startServer({ env, log }));
    traffic = await prepareTraffic(servers, seeded(seed));
    const { periods, faults, failed } = traffic;
    for (const [at, blow] of blows.entries()) {
      await traffic.start();
      await setTimeout(waits(LONGEST_WAIT_MS));
      await BLOWS[blow]({ servers, traffic, cluster: cluster! });
      onBlow?.(at + 1);
    }

    // Alone, so that no other server does its work for it.
    const [survivor, ...others] = servers as [TestServer, ...TestServer[]];
    for (const other of others) await other.kill("SIGTERM");
    await traffic.sendBacklog();
    await awaitLoops(survivor);

    // At the end, so that a later blow which harmed earlier data shows too.
    const found = [];
    for (const some of chunks(periods, 8))
      found.push(...(await Promise.all(some.map((period) => readBack(survivor, period)))));
    const [lost, twice] = [found.flatMap((each) => each.lost), found.flatMap((each) => each.twice)];
    return { acknowledged: countAcknowledged(periods), failed, lost, twice, faults };
  } finally {
    await Promise.all([traffic?.stop(), ...servers.map((server) => server.stop())]);
    await cluster?.remove();
  }
}
