import { calendarOf, jobFromRow } from "@/lib/core/jobs/job";
import { read } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import { calendarKey } from "@/lib/protocol/calendars";

/** The names of the jobs that follow a calendar. */
export async function jobsOnCalendar(name: string, where: Prisma.JobWhereInput = {}): Promise<string[]> {
  const rows = await read().job.findMany({
    where: { ...where, definition: { contains: '"calendar":' } },
    orderBy: { key: "asc" },
  });
  return rows
    .map(jobFromRow)
    .filter((job) => calendarKey(calendarOf(job) ?? "") === calendarKey(name))
    .map((job) => job.name);
}
