import { isProblem } from "@/lib/base/errors";
import { parseCron } from "@/lib/rules/schedule/parse-cron";

// Cron needs both day fields to match where one begins with a star. Most libraries take either, unless one is just a star.

const ALL_DAYS = 2 ** 31 - 1;
const EVERY_WEEK = 0b11111;

/** Which of the two fields leave out no day. Neither, where the line cannot be read. */
export function fullDayFields(day: string, weekday: string): { day: boolean; weekday: boolean } {
  try {
    const { days, weekdays } = parseCron(`0 0 ${day} * ${weekday}`);
    return { day: days === ALL_DAYS, weekday: weekdays.every((weeks) => (weeks & EVERY_WEEK) === EVERY_WEEK) };
  } catch (error) {
    if (isProblem(error, "bad_input")) return { day: false, weekday: false };
    throw error;
  }
}

/** The two fields, spelt so that cron too takes a day that matches either. */
export function eitherDay(day: string, weekday: string): [day: string, weekday: string] {
  if (day === "*" || weekday === "*") return [day, weekday];
  return [day.replace(/^\*/, "1-31"), weekday.replace(/^\*/, "0-6")];
}
