import { type Actor, requireRole } from "@/lib/access/actor";
import { read } from "@/lib/db/database";
import type { Prisma } from "@/lib/db/driver";
import { drillsOf } from "@/lib/drills/drills";
import { FIRST_QUIET_RANK } from "@/lib/periods/cache-columns";
import { periodRow } from "@/lib/periods/period-row";
import type { PeriodRow } from "@/lib/periods/views";
import { periodOfSlot } from "@/lib/schedule/periods";
import { slotsAfter } from "@/lib/schedule/slots";
import { isCron } from "@/lib/schedule/types";
import { findJob } from "./find-job";
import { jobView } from "./job";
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
    return rows.map((row) => periodRow(job, row));
  };
  const { schedule, period } = job.definition;
  return {
    job: jobView(job, actor, now),
    periods: await latest({ reason: { not: "no_runs" } }, HISTORY_LENGTH),
    lastAttempt: (await latest({ runs: { some: {} }, reason: { notIn: ["no_runs", "no_start"] } }, 1))[0] ?? null,
    lastSuccess: (await latest({ state: "ok" }, 1))[0] ?? null,
    openStops: await read().period.count({ where: { jobId: job.id, rank: { lt: FIRST_QUIET_RANK } } }),
    nextSlots: isCron(schedule)
      ? slotsAfter(schedule, now.getTime(), NEXT_SLOTS).map((slot) => ({
          at: new Date(slot).toISOString(),
          period: periodOfSlot(schedule, period, slot),
        }))
      : [],
    drill: (await drillsOf(job, 1))[0] ?? null,
    publicUrl: process.env.RESUMEGATE_URL || null,
  };
}
