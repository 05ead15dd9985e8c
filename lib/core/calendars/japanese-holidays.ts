import type { Holidays } from "@/lib/rules/schedule/calendar";

async function load(): Promise<Holidays> {
  const holidays = Object.values((await import("@holiday-jp/holiday_jp")).default.holidays);
  const lastYear = Math.max(...holidays.map(({ date }) => Number(date.slice(0, 4))));
  return {
    byDate: new Map(holidays.map(({ date, name, name_en }) => [date, { en: name_en, ja: name }])),
    knownUntil: `${lastYear}-12-31`,
  };
}

let loaded: Promise<Holidays> | undefined;

/** The list is large, so it is read only once something asks for it. */
export function japaneseHolidays(): Promise<Holidays> {
  return (loaded ??= load());
}
