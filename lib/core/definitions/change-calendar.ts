import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Problem, refusedField } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { invalid, issueOf, saying } from "@/lib/base/invalid";
import { sliceBySlice } from "@/lib/base/slices";
import { holdCalendars } from "@/lib/core/calendars/calendars";
import { calendarOf, jobFromRow } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { catchUp } from "@/lib/core/periods/expect-starts";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, driver, write } from "@/lib/platform/database/database";
import type { Prisma, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { JAPAN, calendarKey, type CalendarDays, type CalendarView } from "@/lib/protocol/calendars";

export const calendarName = label(100)
  .refine((name) => !["", ".", ".."].includes(calendarKey(name)), saying(scheduleError("calendarDotName")))
  .refine((name) => calendarKey(name).length <= 300, saying(invalid("normalisedTooLong")));

const dates = z
  .array(
    z.iso.date({
      error: (issue) => saying(scheduleError("notADate", { text: JSON.stringify(issue.input) })).error(issue),
    }),
  )
  .max(5000)
  .default([]);

const days = z.object({
  holidays: z
    .literal(JAPAN, { ...saying(scheduleError("unknownHolidays", { japan: JAPAN })) })
    .nullable()
    .default(null),
  weekdaysOff: z.array(z.int().min(0).max(7)).max(8).default([]),
  daysOff: dates,
  workingDays: dates,
});

export const calendarInput = z
  .strictObject({
    ...days.shape,
    /** The calendar as the caller read it. One that has changed since is not replaced. */
    expect: days.optional(),
    // So that what GET gave can be edited and sent back.
    name: z.string().optional(),
    builtIn: z.boolean().optional(),
  })
  .superRefine(({ daysOff, workingDays }, context) => {
    const off = new Set(daysOff);
    const both = workingDays.find((date) => off.has(date));
    if (both) context.addIssue(issueOf(scheduleError("alsoDayOff", { date: both }), ["workingDays"]));
  })
  .meta({ id: "Calendar" });

type CalendarInput = z.output<typeof calendarInput>;

/** The names of the jobs that follow a calendar. */
async function jobsOnCalendar(name: string, where: Prisma.JobWhereInput = {}): Promise<string[]> {
  const rows = await read().job.findMany({
    where: { ...where, definition: { contains: '"calendar":' } },
    orderBy: { key: "asc" },
  });
  return rows
    .map(jobFromRow)
    .filter((job) => calendarKey(calendarOf(job) ?? "") === calendarKey(name))
    .map((job) => job.name);
}

const JOBS_PER_SLICE = 10;

async function catchUpAll(tx: Tx, names: string[], now: Date): Promise<void> {
  for (const job of (await lockJobs(tx, names)).values()) await catchUp(tx, job, now);
}

const tidy = <Item>(items: Item[]): Item[] => [...new Set(items)].sort();

/** Creates, or replaces unless `create` is set. It holds from now on: slots that have passed keep what the calendar said then. */
export async function saveCalendar(
  actor: Actor,
  name: string,
  input: CalendarInput,
  now: Date,
  { create = false } = {},
): Promise<CalendarView> {
  requireRole(actor, "responder");
  const id = calendarKey(name);
  if (id === JAPAN) throw refusedField("conflict", "name", scheduleError("builtInName", { japan: JAPAN }));
  const days: CalendarDays = {
    holidays: input.holidays,
    // As in a cron line, 7 is Sunday too.
    weekdaysOff: tidy(input.weekdaysOff.map((day) => day % 7)),
    daysOff: tidy(input.daysOff),
    workingDays: tidy(input.workingDays),
  };
  const jobsBehind = (): Promise<string[]> => jobsOnCalendar(name, { nextLookAt: { lte: now } });
  // In slices first, so that the change itself finds few or none.
  await sliceBySlice(await jobsBehind(), (some) => write((tx) => catchUpAll(tx, some, now)), JOBS_PER_SLICE);
  return write(async (tx) => {
    await driver().lockName(tx, `calendar ${id}`);
    const stored = await tx.calendar.findUnique({ where: { id } });
    if (create && stored) throw refusedField("conflict", "name", scheduleError("calendarExists", { name }));
    if (input.expect && !isDeepStrictEqual(input.expect, stored && JSON.parse(stored.days)))
      throw new Problem("out_of_date", scheduleError("calendarChanged"));
    await catchUpAll(tx, await jobsBehind(), now);
    const row = { id, name, days: JSON.stringify(days) };
    await tx.calendar.upsert({ where: { id }, create: row, update: row });
    await audit(tx, { actor, action: "calendar.saved", at: now, detail: { name, ...days } });
    return { name, builtIn: false, ...days };
  });
}

const MOST_NAMED = 5;

export async function removeCalendar(actor: Actor, name: string, now: Date): Promise<{ name: string }> {
  requireRole(actor, "responder");
  const id = calendarKey(name);
  if (id === JAPAN) throw new Problem("conflict", scheduleError("builtInStays", { japan: JAPAN }));
  return write(async (tx) => {
    await holdCalendars(tx);
    const row = await tx.calendar.findUnique({ where: { id } });
    if (!row) throw new Problem("not_found", scheduleError("calendarGone", { name }));
    const jobs = await jobsOnCalendar(name);
    if (jobs.length > 0) {
      const [named, more] = [jobs.slice(0, MOST_NAMED).join(", "), jobs.length - MOST_NAMED];
      throw new Problem(
        "conflict",
        scheduleError(more > 0 ? "calendarInUseByMore" : "calendarInUse", { jobs: named, more }),
      );
    }
    await tx.calendar.deleteMany({ where: { id } });
    await audit(tx, { actor, action: "calendar.removed", at: now, detail: { name: row.name } });
    return { name: row.name };
  });
}
