import { badInput, fieldError } from "@/lib/base/errors";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { read, driver } from "@/lib/platform/database/database";
import type { Calendar as CalendarRow, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { JAPAN, calendarKey, type CalendarDays, type CalendarList, type CalendarView } from "@/lib/protocol/calendars";
import type { Holidays, Calendar } from "@/lib/rules/schedule/calendar";

async function loadHolidays(): Promise<Holidays> {
  const holidays = Object.values((await import("@holiday-jp/holiday_jp")).default.holidays);
  const lastYear = Math.max(...holidays.map(({ date }) => Number(date.slice(0, 4))));
  return {
    byDate: new Map(holidays.map(({ date, name, name_en }) => [date, { en: name_en, ja: name }])),
    knownUntil: `${lastYear}-12-31`,
  };
}

let loaded: Promise<Holidays> | undefined;

/** The list is large, so it is read only once something asks for it. */
function japaneseHolidays(): Promise<Holidays> {
  return (loaded ??= loadHolidays());
}

const BUILT_IN: CalendarView = {
  name: JAPAN,
  builtIn: true,
  holidays: JAPAN,
  weekdaysOff: [],
  daysOff: [],
  workingDays: [],
};

function viewOf({ name, days }: CalendarRow): CalendarView {
  return { name, builtIn: false, ...(JSON.parse(days) as CalendarDays) };
}

export async function listCalendars(actor: Actor): Promise<CalendarList> {
  requireRole(actor, "viewer");
  const rows = await read().calendar.findMany({ orderBy: { id: "asc" } });
  return { items: [BUILT_IN, ...rows.map(viewOf)], holidaysKnownUntil: (await japaneseHolidays()).knownUntil };
}

/** Those that exist, by key, in at most one query. */
export async function loadCalendars(names: string[]): Promise<Map<string, Calendar>> {
  const keys = [...new Set(names.map(calendarKey))];
  const own = keys.filter((key) => key !== JAPAN);
  const rows = own.length > 0 ? await read().calendar.findMany({ where: { id: { in: own } } }) : [];
  const calendars = new Map<string, Calendar>();
  for (const view of [...(keys.includes(JAPAN) ? [BUILT_IN] : []), ...rows.map(viewOf)]) {
    calendars.set(calendarKey(view.name), {
      holidays: view.holidays && (await japaneseHolidays()),
      weekdaysOff: view.weekdaysOff,
      daysOff: new Set(view.daysOff),
      workingDays: new Set(view.workingDays),
    });
  }
  return calendars;
}

/** `path` is the field that named it. */
export async function requireCalendar(name: string, path: string): Promise<Calendar> {
  const [calendar] = (await loadCalendars([name])).values();
  if (calendar) return calendar;
  throw badInput(fieldError(path, scheduleError("noCalendar", { name, japan: JAPAN })));
}

/** Keeps a calendar from being removed while a job takes it up. Whoever holds this takes no job's lock after it. */
export function holdCalendars(tx: Tx): Promise<void> {
  return driver().lockName(tx, "calendars");
}
