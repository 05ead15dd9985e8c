import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { holdCalendars } from "@/lib/core/calendars/calendars";
import { calendarOf, jobFromRow } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { catchUp } from "@/lib/core/periods/expect-starts";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, driver, write } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { JAPAN, calendarKey, type CalendarDays, type CalendarView } from "@/lib/protocol/calendars";

export const calendarName = label(100)
  .refine((name) => !["", ".", ".."].includes(calendarKey(name)), 'A calendar cannot be named "." or "..".')
  .refine((name) => calendarKey(name).length <= 300, "This name is too long once it is normalised.");

const dates = z
  .array(z.iso.date({ error: ({ input }) => `${JSON.stringify(input)} is not a date. Write it like 2026-12-29.` }))
  .max(5000)
  .default([]);

const days = z.object({
  holidays: z
    .literal(JAPAN, { error: `Give "${JAPAN}" for Japan's public holidays, or null.` })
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
    if (both)
      context.addIssue({ code: "custom", path: ["workingDays"], message: `${both} is listed as a day off too.` });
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
  if (id === JAPAN)
    throw new Problem(
      "conflict",
      `${JAPAN} is built in. Give your calendar another name, and set its holidays to "${JAPAN}".`,
    );
  const days: CalendarDays = {
    holidays: input.holidays,
    // As in a cron line, 7 is Sunday too.
    weekdaysOff: tidy(input.weekdaysOff.map((day) => day % 7)),
    daysOff: tidy(input.daysOff),
    workingDays: tidy(input.workingDays),
  };
  return write(async (tx) => {
    await driver().lockName(tx, `calendar ${id}`);
    const stored = await tx.calendar.findUnique({ where: { id } });
    if (create && stored) throw new Problem("conflict", `A calendar named "${name}" exists already.`);
    if (input.expect && !isDeepStrictEqual(input.expect, stored && JSON.parse(stored.days)))
      throw new Problem("out_of_date", "Somebody else has changed this calendar. Read it again.");
    const behind = await lockJobs(tx, await jobsOnCalendar(name, { nextLookAt: { lte: now } }));
    for (const job of behind.values()) await catchUp(tx, job, now);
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
  if (id === JAPAN) throw new Problem("conflict", `${JAPAN} is built in, and cannot be removed.`);
  return write(async (tx) => {
    await holdCalendars(tx);
    const row = await tx.calendar.findUnique({ where: { id } });
    if (!row) throw new Problem("not_found", `There is no calendar named "${name}".`);
    const jobs = await jobsOnCalendar(name);
    if (jobs.length > 0) {
      const more = jobs.length > MOST_NAMED ? ` and ${jobs.length - MOST_NAMED} more` : "";
      throw new Problem("conflict", `Take it off these jobs first: ${jobs.slice(0, MOST_NAMED).join(", ")}${more}.`);
    }
    await tx.calendar.deleteMany({ where: { id } });
    await audit(tx, { actor, action: "calendar.removed", at: now, detail: { name: row.name } });
    return { name: row.name };
  });
}
