import { isDeepStrictEqual } from "node:util";
import { Problem } from "@/lib/base/errors";
import { lockJobs } from "@/lib/core/jobs/lock-jobs";
import { catchUp } from "@/lib/core/periods/expect-starts";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { driver, write } from "@/lib/platform/database/database";
import { saveRows } from "@/lib/platform/database/sql";
import { JAPAN, calendarKey, type CalendarDays, type CalendarView } from "@/lib/protocol/calendars";
import type { CalendarInput } from "./calendar-definition";
import { jobsOnCalendar } from "./jobs-on-calendar";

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
    await saveRows(tx, "Calendar", [{ id, name, days: JSON.stringify(days) }]);
    await audit(tx, { actor, action: "calendar.saved", at: now, detail: { name, ...days } });
    return { name, builtIn: false, ...days };
  });
}
