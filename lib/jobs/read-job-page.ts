import { type Actor, requireRole } from "@/lib/access/actor";
import { loadCalendars } from "@/lib/calendars/read-calendars";
import { read } from "@/lib/db/database";
import type { Prisma } from "@/lib/db/driver";
import { drillsOf } from "@/lib/drills/drills";
import { FIRST_QUIET_RANK } from "@/lib/periods/cache-columns";
import { periodRows } from "@/lib/periods/period-row";
import type { PeriodRow } from "@/lib/periods/views";
import { configuredUrl } from "@/lib/public-url";
import { forReader } from "@/lib/records/job-data";
import { isCron } from "@/lib/schedule/types";
import { sourceOfJob } from "@/lib/sources/shared/read-sources";
import { findJob } from "./find-job";
import { calendarOf, jobView } from "./job";
import { upcomingSlots } from "./upcoming-slots";
import type { JobPage } from "./views";

const HISTORY_LENGTH = 60;
const NEXT_SLOTS = 5;

export async function readJobPage(actor: Actor, name: string, now: Date): Promise<JobPage> {
  requireRole(actor, "viewer");
  const job = await findJob(name);
  const latest = async (where: Prisma.PeriodWhereInput, take: number): Promise<PeriodRow[]> => {
    const rows = await read().period.findMany({
      where: { jobId: job.id, ...where },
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
      (await latest({ runs: { some: {} }, reason: { notIn: ["no_runs", "no_start", "start_refused"] } }, 1))[0] ?? null,
    lastSuccess: (await latest({ state: "ok" }, 1))[0] ?? null,
    openStops: await read().period.count({ where: { jobId: job.id, rank: { lt: FIRST_QUIET_RANK } } }),
    upcoming: isCron(schedule) ? upcomingSlots(schedule, period, calendar, now.getTime(), NEXT_SLOTS) : null,
    drill: (await drillsOf(job, 1))[0] ?? null,
    publicUrl: configuredUrl(),
  };
}
