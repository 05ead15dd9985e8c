import { groupBy } from "@/lib/base/collections";
import { scheduleAt, type Job } from "@/lib/core/jobs/job";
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
const nameIn = (periodId: string): string => periodId.slice(periodId.indexOf("/") + 1);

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

/** The job's runs that have these IDs, in any period. */
export function findRuns(job: Job, runIds: string[]): Promise<Pick<Run, (typeof KNOWN)[number]>[]> {
  const wanted = [...new Set(runIds)].map((runId) => ({ runId, jobId: job.id }));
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
  const ofUnnamed = unnamed.map(({ job, record: { runId } }) => ({ runId, jobId: job.id }));
  const guessed = withPeriod.map(({ job, record: { runId } }) => ({ runId, jobId: job.id, inferred: true }));
  const runs = [...(await findMatching("Run", ofUnnamed, KNOWN)), ...(await findMatching("Run", guessed, KNOWN))];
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
