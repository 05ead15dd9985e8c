import { formatDate, formatMinute } from "@/lib/rules/schedule/wall-clock";
import { zoneNamed } from "@/lib/rules/schedule/zones";
import { MONTH_NAME, findDate, plainDateText, settleDate } from "./dates";
import { Unsettled, refuse } from "./refusals";
import { say } from "./say";
import { placeInZone, readClock, type TimeContext } from "./times";

export interface ValueContext extends TimeContext {
  /** What the file's other periods show a period at 0:00 to be, if they show it. */
  midnightIs?: "day" | "slot";
  typedByHand: boolean;
}

const SLOT_NAME = /^\d{4}-\d\d-\d\dT\d\d:\d\d[+-]\d\d:\d\d$/;
const MONTH = /^(\d{4})[-/年](0?[1-9]|1[0-2])(?:月分?)?$/;
const WEEK = /^(\d{4})-?W(\d\d?)$/i;
const TIME_OF_DAY = /^(?:T|,? ?)(?:午[前後] ?)?\d\d?[:時]/i;
const MIDNIGHT = /^(?:T|,? ?)(?:0?0:00(?::00(?:\.0+)?)?|12:00(?::00)? ?AM)$/i;
// What a spreadsheet makes of a date when the cell's format hides a part of it, or is no date format at all.
const PART_OF_A_DATE = new RegExp(
  String.raw`^(?:\d\d?[-/月]\d\d?日?|\d\d?[-/.]\d{4}|\d\d?[- ]${MONTH_NAME}|${MONTH_NAME}(?:[- ]\d{1,4})?)$`,
  "i",
);
const SERIAL_DATE = /^[45]\d{4}(?:[.,]\d+)?$/;

function refuseDamagedDate(text: string): void {
  if (PART_OF_A_DATE.test(text)) refuse(say("partOfDate"));
  if (SERIAL_DATE.test(text)) refuse(say("serialDate"));
}

export const isMidnight = (rest: string): boolean => MIDNIGHT.test(rest);
export const isTimedPeriod = (rest: string): boolean => TIME_OF_DAY.test(rest) && !isMidnight(rest);

function slotName(midnight: number, rest: string, context: ValueContext): string {
  if (isMidnight(rest) && context.midnightIs === "day") return formatDate(midnight);
  if (isMidnight(rest) && !context.midnightIs) throw new Unsettled(say("dayOrMidnight"));
  const { wall, offset } = placeInZone(midnight, readClock(rest), context);
  const jobOffset = context.jobZone ? zoneNamed(context.jobZone)(wall - offset).offset : offset;
  return formatMinute(wall - offset + jobOffset, jobOffset);
}

/** Spells a period as schedules do, so that a row joins the period that its job expects. Other names are kept. */
export function readPeriod(text: string, context: ValueContext): string {
  const plain = plainDateText(text);
  if (SLOT_NAME.test(plain)) return plain;
  if (context.typedByHand) refuseDamagedDate(plain);
  const [, year, month] = MONTH.exec(plain) ?? [];
  if (month) return `${year}-${month.padStart(2, "0")}`;
  const [, weekYear, week] = WEEK.exec(plain) ?? [];
  if (week) return `${weekYear}-W${week.padStart(2, "0")}`;

  const date = findDate(plain);
  if (date?.rest === "" || date?.rest === "分") return formatDate(settleDate(date, context.orders));
  return date && TIME_OF_DAY.test(date.rest) ? slotName(settleDate(date, context.orders), date.rest, context) : text;
}
