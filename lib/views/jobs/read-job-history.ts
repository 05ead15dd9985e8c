import { findJob } from "@/lib/core/jobs/load-jobs";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { latestPeriods } from "@/lib/core/periods/load-periods";
import { periodRows } from "@/lib/core/periods/period-row";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { ChosenRange } from "@/lib/protocol/figures";
import type { JobHistory } from "@/lib/protocol/jobs";
import { chooseRange } from "@/lib/views/figures/range";
import { readStats } from "@/lib/views/figures/read-stats";

const PAGE_SIZE = 60;

const HAD_A_STOP: Prisma.PeriodWhereInput = {
  OR: [{ rank: { lt: FIRST_QUIET_RANK } }, { state: "closed" }, { stops: { some: {} } }],
};

type RangeParams = Parameters<typeof chooseRange>[0];

/** A job that has not run for a while would open on an empty range, so the default reaches back to its latest periods. */
async function rangeFor(jobId: number, asked: RangeParams, timeZone: string, now: Date): Promise<ChosenRange> {
  const range = chooseRange(asked, timeZone, now);
  const latest = (await latestPeriods([jobId])).get(jobId);
  if (asked.range || asked.from || asked.to || !latest || latest.sortAt >= new Date(range.from)) return range;
  return chooseRange({ from: chooseRange({}, timeZone, latest.sortAt).firstDay }, timeZone, now);
}

/** The figures are of the whole range, and the periods are one page of it. */
export async function readJobHistory(
  actor: Actor,
  name: string,
  { page: askedPage = 1, stopped, ...asked }: RangeParams & { page?: number; stopped?: boolean },
  timeZone: string,
  now: Date,
): Promise<JobHistory> {
  requireRole(actor, "viewer");
  const job = await findJob(name);
  const range = await rangeFor(job.id, asked, timeZone, now);
  const where = {
    jobId: job.id,
    sortAt: { gte: new Date(range.from), lt: new Date(range.to) },
    reason: { not: "no_runs" },
    ...(stopped && HAD_A_STOP),
  };
  const total = await read().period.count({ where });
  const page = Math.max(1, Math.min(askedPage, Math.ceil(total / PAGE_SIZE)));
  const rows = await read().period.findMany({
    where,
    orderBy: [{ sortAt: "desc" }, { id: "desc" }],
    skip: (page - 1) * PAGE_SIZE,
    take: PAGE_SIZE,
  });
  return {
    range,
    stats: await readStats(actor, { job: job.name, from: range.from, to: range.to, timeZone }),
    periods: await periodRows(rows),
    total,
    page,
    pageSize: PAGE_SIZE,
  };
}
