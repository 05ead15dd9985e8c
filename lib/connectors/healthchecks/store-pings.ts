import { groupBy, mustGet } from "@/lib/base/collections";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { storeRecords, type Submission } from "@/lib/core/records/store-records";
import type { Actor } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { placesFor, query, updateRows } from "@/lib/platform/database/sql";
import { findChecks, type Found, type FoundCheck } from "./find-checks";
import { filterPing, type Keywords } from "./keywords";
import { pairPing, type Pinged } from "./pair-ping";
import { SLACK_SECONDS, type Pairing } from "./pairing";
import { ONLY_POST, type Ping } from "./read-ping";

export const PINGER: Actor = { kind: "job", id: "ping", name: "Ping", jobs: null };

/** By job ID. With two for one job, a run cannot be told to be either's, and has to name its period. */
async function ordersByHand(now: Date): Promise<Map<number, Pinged["order"]>> {
  const orders = await query<{ id: string; jobId: number; period: string }>(
    `SELECT o."id", p."jobId", p."name" AS "period" FROM "Order" o JOIN "Period" p ON p."id" = o."periodId"
     WHERE "status" = 'issued' AND "via" IN ('by_hand', 'manual') AND "expiresAt" > ?`,
    now,
  );
  const byJob = groupBy(orders, ({ jobId }) => Number(jobId));
  return new Map([...byJob].map(([jobId, [only, another]]) => [jobId, another ? undefined : only]));
}

async function pairAndStore(tx: Tx, pings: [Ping, FoundCheck][], clock: () => Date): Promise<void> {
  const jobs = await lockJobs(
    tx,
    pings.map(([, { jobKey }]) => jobKey),
  );
  // Both after the lock: another server may have paired a ping while we waited for it.
  const now = clock();
  const ids = [...jobs.values()].map(({ id }) => id);
  const rows = await query<{ jobKey: string; pairing: string }>(
    `SELECT "jobKey", "pairing" FROM "PingCheck" WHERE "id" IN (${placesFor(ids)})`,
    ...ids,
  );
  const orders = await ordersByHand(now);
  const states = new Map(
    rows.map(({ jobKey, pairing }): [string, Pinged] => {
      const { id, definition } = mustGet(jobs, jobKey);
      return [jobKey, { job: definition, pairing: JSON.parse(pairing) as Pairing, order: orders.get(id) }];
    }),
  );

  const submissions = pings.map(([ping, { jobKey }]): Submission => {
    const job = mustGet(jobs, jobKey).name;
    const records = pairPing(mustGet(states, jobKey), ping, now.getTime()).map((record) => ({ job, ...record }));
    // A start may come early. An end comes after its slot, however near the next one is.
    return { actor: PINGER, records, earlySeconds: records[0]?.startedAt ? undefined : SLACK_SECONDS };
  });
  await storeRecords(tx, submissions, now, jobs);
  await updateRows(
    tx,
    "PingCheck",
    [...jobs.values()].map(({ id, key }) => ({ id, pairing: JSON.stringify(mustGet(states, key).pairing) })),
  );
}

export type Stored = Exclude<Found, FoundCheck> | "OK" | typeof ONLY_POST;

/** Stores any number of pings, in their order, in one commit and a fixed number of statements. */
export async function storePings(pings: Ping[], clock: () => Date): Promise<Stored[]> {
  const found = await findChecks(pings.map(({ address }) => address));
  const taken: [Ping, FoundCheck][] = [];
  const answers = pings.map((ping, at): Stored => {
    const check = found[at] ?? "not found";
    if (typeof check === "string") return check;
    if (check.postOnly && !ping.posted) return ONLY_POST;
    taken.push([check.keywords ? filterPing(ping, JSON.parse(check.keywords) as Keywords) : ping, check]);
    return "OK";
  });
  if (taken.length > 0) await write((tx) => pairAndStore(tx, taken, clock));
  return answers;
}
