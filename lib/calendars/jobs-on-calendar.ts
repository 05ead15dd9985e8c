import { read } from "@/lib/db/database";
import type { Prisma } from "@/lib/db/driver";
import { calendarOf, jobFromRow } from "@/lib/jobs/job";
import { calendarKey } from "./views";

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
