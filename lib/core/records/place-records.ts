import { groupBy } from "@/lib/base/collections";
import { scheduleAt, type Job } from "@/lib/core/jobs/job";
import { nameIn } from "@/lib/core/periods/period";
import type { Run, Tx } from "@/lib/platform/database/driver";
import { findMatching } from "@/lib/platform/database/sql";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { inferSlot, periodOfSlot } from "@/lib/rules/schedule/periods";
import { isCron } from "@/lib/rules/schedule/types";

export interface Unplaced {
  job: Job;
  record: RunRecord;
  earlySeconds?: number;
  /** The period that the schedule gives it, where the caller knows better than its times tell. */
  scheduled?: () => string;
}

export interface Placement {
  period: string;
  inferred: boolean;
  /** A period that was guessed for this run before any record named one. */
  guessedBefore?: string;
}

const lookupOf = ({ job, record }: Unplaced): string => `${job.id}/${record.runId}`;

/** Without a cron schedule each run is a period of its own, named by its run ID. */
function inferPeriod({ job, record: { runId }, earlySeconds }: Unplaced, records: RunRecord[], now: Date): string {
  const times = (field: "startedAt" | "lastSeenAt"): number[] =>
    records.flatMap((record) => (record[field] ? Date.parse(record[field]) : []));
  const [began = now.getTime()] = [...times("startedAt"), ...times("lastSeenAt").sort((a, b) => a - b)];
  const { schedule, period } = scheduleAt(job, began);
  if (!isCron(schedule)) return runId;
  const slot = inferSlot(schedule, began, earlySeconds ?? job.definition.graceSeconds);
  return slot === null ? runId : periodOfSlot(schedule, period, slot);
}

const KNOWN = ["id", "jobId", "runId", "periodId", "inferred"] as const;
type KnownRun = Pick<Run, (typeof KNOWN)[number]>;

/** The job's runs that have these IDs, in any period. */
export function findRuns(job: Job, runIds: string[]): Promise<KnownRun[]> {
  return runsOf(runIds.map((runId) => ({ job, record: { job: job.name, runId } })));
}

function runsOf(items: Unplaced[], only?: Pick<Run, "inferred">): Promise<KnownRun[]> {
  const oneForEachRun = new Map(items.map((item) => [lookupOf(item), item]));
  const wanted = [...oneForEachRun.values()].map(({ job, record: { runId } }) => ({ runId, jobId: job.id, ...only }));
  return findMatching("Run", wanted, KNOWN);
}

/** Finds each record's period: its own word, else its run's, else its order's, else the schedule's. */
export async function placeRecords<Item extends Unplaced>(
  tx: Tx,
  items: Item[],
  now: Date,
): Promise<(Item & Placement)[]> {
  const unnamed = items.filter(({ record }) => !record.period);
  const withPeriod = items.filter(({ record }) => record.period);
  const runs = [...(await runsOf(unnamed)), ...(await runsOf(withPeriod, { inferred: true }))];
  // IDs grow with time, so where a run ID was used in several periods the latest one stays in the map.
  const known = new Map(runs.sort((a, b) => (a.id < b.id ? -1 : 1)).map((run) => [`${run.jobId}/${run.runId}`, run]));

  const orderIds = unnamed.flatMap(({ record }) => record.orderId ?? []);
  const orders =
    orderIds.length === 0
      ? []
      : await tx.order.findMany({ where: { id: { in: orderIds } }, select: { id: true, periodId: true } });
  const siblings = groupBy(items, lookupOf);

  const placeRun = (item: Item): Placement => {
    const run = known.get(lookupOf(item));
    const records = (siblings.get(lookupOf(item)) ?? []).map(({ record }) => record);
    const order = orders.find(
      ({ id, periodId }) => periodId.startsWith(`${item.job.id}/`) && records.some(({ orderId }) => orderId === id),
    );
    const named = records.findLast((record) => record.period)?.period ?? (order && nameIn(order.periodId));
    if (named)
      return { period: named, inferred: false, guessedBefore: run?.inferred ? nameIn(run.periodId) : undefined };
    if (run) return { period: nameIn(run.periodId), inferred: run.inferred };
    return { period: item.scheduled?.() ?? inferPeriod(item, records, now), inferred: true };
  };
  const placements = new Map([...siblings].map(([lookup, group]) => [lookup, placeRun(group[0] as Item)]));
  return items.map((item) => {
    const placement = placements.get(lookupOf(item)) as Placement;
    return Object.assign({}, item, placement, { period: item.record.period ?? placement.period });
  });
}
