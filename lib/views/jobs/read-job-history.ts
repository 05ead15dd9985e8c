import { pacer } from "@/lib/base/slices";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { latestPeriods } from "@/lib/core/periods/load-periods";
import { periodRows } from "@/lib/core/periods/period-row";
import { partBetween, spanOf, spansBetween } from "@/lib/core/periods/spans";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord, Prisma } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { ChosenRange, Series } from "@/lib/protocol/figures";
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

/** A step of the chart, with how many rows the list has in it. */
interface Step {
  from: Date;
  to: Date;
  rows: number;
}

/** The figures have counted each step's periods already, but a span is one row, at its last time. */
async function stepsWithRows(jobId: number, { steps }: Series, { from, to }: ChosenRange): Promise<Step[]> {
  const spans = (await spansBetween([jobId], Date.parse(from), Date.parse(to) - 1)).flatMap((row) => spanOf(row) ?? []);
  return steps.map((step) => {
    const [from, to] = [Date.parse(step.from), Date.parse(step.to)];
    const inSpans = spans.reduce((sum, span) => sum + (partBetween(span, from, to)?.count ?? 0), 0);
    const listed = spans.filter((span) => from <= span.to && span.to < to).length;
    return { from: new Date(from), to: new Date(to), rows: step.periods - inSpans + listed };
  });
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
  const stats = await readStats(actor, { job: job.name, from: range.from, to: range.to, timeZone });
  const between = (from: Date, to: Date): Prisma.PeriodWhereInput => ({
    jobId: job.id,
    sortAt: { gte: from, lt: to },
    reason: { not: "no_runs" },
    ...(stopped && HAD_A_STOP),
  });
  const steps = (await stepsWithRows(job.id, stats.series, range)).filter(({ rows }) => rows > 0).reverse();
  const pace = pacer();
  for (const step of stopped ? steps : []) {
    step.rows = await read().period.count({ where: between(step.from, step.to) });
    await pace();
  }
  const total = steps.reduce((sum, { rows }) => sum + rows, 0);
  const page = Math.max(1, Math.min(askedPage, Math.ceil(total / PAGE_SIZE)));

  // The steps before the page are passed over whole, so a late page costs no more than the first.
  const rows: PeriodRecord[] = [];
  let skip = (page - 1) * PAGE_SIZE;
  for (const step of steps) {
    if (skip < step.rows && rows.length < PAGE_SIZE) {
      const orderBy = [{ sortAt: "desc" }, { id: "desc" }] satisfies Prisma.PeriodOrderByWithRelationInput[];
      const where = between(step.from, step.to);
      rows.push(...(await read().period.findMany({ where, orderBy, skip, take: PAGE_SIZE - rows.length })));
      await pace();
    }
    skip = Math.max(0, skip - step.rows);
  }
  return { range, stats, periods: await periodRows(rows), total, page, pageSize: PAGE_SIZE };
}
