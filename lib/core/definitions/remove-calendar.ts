import { Problem } from "@/lib/base/errors";
import { holdCalendars } from "@/lib/core/calendars/hold-calendars";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write } from "@/lib/platform/database/database";
import { JAPAN, calendarKey } from "@/lib/protocol/calendars";
import { jobsOnCalendar } from "./jobs-on-calendar";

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
