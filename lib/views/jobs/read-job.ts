import { configuredUrl } from "@/lib/base/public-url";
import { loadCalendars } from "@/lib/core/calendars/calendars";
import { jobsThatNeed } from "@/lib/core/jobs/chains";
import { jobView, calendarOf } from "@/lib/core/jobs/job";
import { forReader } from "@/lib/core/jobs/job-data";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { upcomingSlots } from "@/lib/core/jobs/upcoming-slots";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { latestPeriods } from "@/lib/core/periods/load-periods";
import { periodRows } from "@/lib/core/periods/period-row";
import { groupStops, openAndWaiting, stopsIn, where } from "@/lib/core/periods/stops-matching";
import { sourceOfJob } from "@/lib/core/sources/read-sources";
import { hasChannel } from "@/lib/features/channels/read-channels";
import { drillsOf } from "@/lib/features/drills/drills";
import { readExpectedRanges } from "@/lib/features/jobs/expected-ranges";
import { plansOfJob } from "@/lib/features/plans/read-plans";
import { requireJobAccess, requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { JobView, JobPage } from "@/lib/protocol/jobs";
import type { PeriodRow } from "@/lib/protocol/periods";
import { periodOfStart } from "@/lib/rules/schedule/start-period";
import { isCron } from "@/lib/rules/schedule/types";
import { readChain } from "@/lib/views/decision/read-chain";
import { missedPeriods } from "./missed-periods";

/** The caller's clock may be a little ahead of ours. */
const CLOCK_SLACK_SECONDS = 30;

export async function readJob(actor: Actor, name: string, now: Date): Promise<JobView> {
  requireJobAccess(actor, name, "viewer");
  return jobView(await findJob(name), actor, now);
}

/** The period that a run starting now belongs to. Only a cron schedule names one. */
export async function readCurrentPeriod(
  actor: Actor,
  name: string,
  now: Date,
): Promise<{ period: string | null; slotAt: string | null }> {
  const found = periodOfStart(await readJob(actor, name, now), {
    at: now.getTime(),
    earlySeconds: CLOCK_SLACK_SECONDS,
  });
  return { period: found?.period ?? null, slotAt: found && new Date(found.slot).toISOString() };
}

const HISTORY_LENGTH = 60;
const NEXT_SLOTS = 5;

export async function readJobPage(actor: Actor, name: string, now: Date): Promise<JobPage> {
  requireRole(actor, "viewer");
  const job = await findJob(name);
  const latest = async (which: Prisma.PeriodWhereInput, take: number): Promise<PeriodRow[]> => {
    const rows = await read().period.findMany({
      where: { jobId: job.id, ...which },
      orderBy: { sortAt: "desc" },
      take,
    });
    return periodRows(rows);
  };
  const { schedule, period } = job.definition;
  const [calendar = null] = (await loadCalendars([calendarOf(job) ?? []].flat())).values();
  return {
    job: jobView(job, actor, now),
    source: forReader(actor, await sourceOfJob(job, [], now)),
    periods: await latest({ reason: { not: "no_runs" } }, HISTORY_LENGTH),
    lastAttempt:
      (
        await latest({ runs: { some: {} }, state: { notIn: ["not_started", "due"] }, reason: { not: "no_runs" } }, 1)
      )[0] ?? null,
    lastSuccess: (await latest({ rank: quietRank("ok") }, 1))[0] ?? null,
    ...openAndWaiting(await groupStops(where(stopsIn(null), `p."jobId" = ?`, job.id))),
    hasChannel: await hasChannel(),
    upcoming:
      isCron(schedule) && !job.archivedAt ? upcomingSlots(schedule, period, calendar, now.getTime(), NEXT_SLOTS) : null,
    drill: (await drillsOf(job, 1))[0] ?? null,
    publicUrl: configuredUrl(),
    chain: await readChain(job, (await latestPeriods([job.id])).get(job.id) ?? null, now),
    neededBy: (await jobsThatNeed(job)).filter(({ archivedAt }) => !archivedAt).map((each) => each.name),
    missed: (await missedPeriods([job.id])).get(job.id) ?? null,
    plans: await plansOfJob(job),
    ranges: await readExpectedRanges(actor, job.name, now),
  };
}
