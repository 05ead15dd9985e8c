import { groupBy, mustGet } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { defineJob } from "@/lib/core/definitions/define-job";
import { findJob, lockJobs, takenKeys } from "@/lib/core/jobs/load-jobs";
import { SLACK_SECONDS, type Pairing, type Pinged } from "@/lib/core/records/ping-pairing";
import { storeRecords, type Submission } from "@/lib/core/records/store-records";
import { write, read } from "@/lib/platform/database/database";
import type { Tx, PingCheck } from "@/lib/platform/database/driver";
import { sharedCommits } from "@/lib/platform/database/shared-commits";
import { placesFor, query, updateRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Inheritance } from "@/lib/rules/decision/types";
import { addCheck, changeChecks, freeName, pingedDefinition } from "./checks";
import { pairPing } from "./pair-ping";
import { filterPing, ONLY_POST, type Keywords, type Ping, type PingAnswer } from "./read-ping";

interface FoundCheck {
  jobKey: string;
  postOnly: boolean;
  /** JSON */
  keywords: string | null;
}

/** `missing`: the key is right, and no job has the slug. */
type Found = FoundCheck | "not found" | "ambiguous slug" | "missing";

/** Any number of addresses in at most two queries, with no lock: an unknown one never holds up a writer. */
async function findChecks(addresses: Ping["address"][]): Promise<Found[]> {
  const keyHash = addresses.some((address) => "key" in address) ? (await read().pingKey.findFirst())?.hash : undefined;
  const wanted = addresses.map((address) =>
    "uuid" in address ? { hash: digest(address.uuid) } : digest(address.key) === keyHash ? { slug: address.slug } : {},
  );
  const hashes = wanted.flatMap(({ hash }) => hash ?? []);
  const slugs = wanted.flatMap(({ slug }) => slug ?? []);
  // In SQL, because Prisma takes longer to build this query than the database takes to answer it.
  const rows = await query<FoundCheck & Pick<PingCheck, "uuidHash" | "slug">>(
    `SELECT "jobKey", "postOnly", "keywords", "uuidHash", "slug" FROM "PingCheck" WHERE "uuidHash" IN (${placesFor(hashes)})
     UNION SELECT "jobKey", "postOnly", "keywords", "uuidHash", "slug" FROM "PingCheck" WHERE "slug" IN (${placesFor(slugs)})`,
    ...hashes,
    ...slugs,
  );
  const byHash = new Map(rows.map((row) => [row.uuidHash, row]));
  const bySlug = groupBy(rows, (row) => row.slug);
  return wanted.map(({ hash, slug }) => {
    if (!slug) return byHash.get(hash ?? "") ?? "not found";
    const [check, another] = bySlug.get(slug) ?? [];
    return another ? "ambiguous slug" : (check ?? "missing");
  });
}

const PINGER: Actor = { kind: "job", id: "ping", name: "Ping", jobs: null };

/** By job ID. With two for one job, a run cannot be told to be either's, and has to name its period. */
async function ordersByHand(now: Date): Promise<Map<number, Pinged["order"]>> {
  const orders = await query<{ id: string; jobId: number; period: string; inherits: string }>(
    `SELECT o."id", o."inherits", p."jobId", p."name" AS "period" FROM "Order" o JOIN "Period" p ON p."id" = o."periodId"
     WHERE "status" = 'issued' AND "via" IN ('by_hand', 'manual') AND "expiresAt" > ?`,
    now,
  );
  const byJob = groupBy(orders, ({ jobId }) => Number(jobId));
  return new Map(
    [...byJob].map(([jobId, [only, another]]) => {
      if (!only || another) return [jobId, undefined];
      return [jobId, { id: only.id, period: only.period, reused: (JSON.parse(only.inherits) as Inheritance).reused }];
    }),
  );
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
  // A check keeps the key that its job had when it was made, which may be a former one by now.
  await storeRecords(tx, submissions, now, new Map([...jobs.values()].map((job) => [job.key, job])));
  await updateRows(
    tx,
    "PingCheck",
    [...states].map(([key, { pairing }]) => ({ id: mustGet(jobs, key).id, pairing: JSON.stringify(pairing) })),
  );
}

type Stored = Exclude<Found, FoundCheck> | "OK" | typeof ONLY_POST;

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

/** What Healthchecks gives a new check: a ping a day, and an hour's grace. */
const NEW_CHECK = { ...pingedDefinition(3600), schedule: { everySeconds: 86_400 } };

const submit = sharedCommits<Ping, Stored>(
  (pings) => storePings(pings, () => new Date()),
  ({ address }) => ("uuid" in address ? address.uuid : `${address.key}/${address.slug}`),
);

/** False where another ping has just made it. */
function createCheck(slug: string, now: Date): Promise<boolean> {
  return changeChecks(async (tx) => {
    if (await tx.pingCheck.findFirst({ where: { slug } })) return false;
    const name = freeName(slug, await takenKeys());
    await defineJob(PINGER, name, NEW_CHECK, now);
    await addCheck(tx, await findJob(name), { slug });
    return true;
  });
}

/** Resolves once the ping is on disk. */
export async function receivePing(ping: Ping, now: Date): Promise<PingAnswer> {
  const { address } = ping;
  const stored = await submit(ping);
  if (stored !== "missing") return stored;
  if (!("slug" in address && address.create)) return "not found";
  const created = await createCheck(address.slug, now);
  const again = await submit(ping);
  return again === "missing" ? "not found" : again === "OK" && created ? "Created" : again;
}
