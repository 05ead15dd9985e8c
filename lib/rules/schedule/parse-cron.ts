import { CronPattern } from "croner";
import { memoize } from "@/lib/base/collections";
import { badInput, fieldError } from "@/lib/base/errors";
import { together } from "@/lib/base/invalid";
import type { Statement } from "@/lib/base/statement";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";
import { adviseOnLongLine, NICKNAMES } from "./dialects";

export interface CronFields {
  /** Ascending. */
  minutes: number[];
  hours: number[];
  /** Bit 0 is the first day of the month, or January. */
  days: number;
  months: number;
  lastDay: boolean;
  lastWorkday: boolean;
  /** From Sunday. Bits 0 to 4 are that weekday's first to fifth time in a month; bit 5 is its last. */
  weekdays: number[];
  /** Day of month and day of week must both match; otherwise either will do. */
  needsBothDays: boolean;
  /** Skipped in a gap and repeated in a fold; otherwise each time of day fires once. */
  followsWallClock: boolean;
}

interface Field {
  name: "minute" | "hour" | "dayOfMonth" | "month" | "dayOfWeek";
  least: number;
  most: number;
  size: number;
  examples: string[];
}

const FIELDS: Field[] = [
  { name: "minute", least: 0, most: 59, size: 60, examples: ["30", "0-15", "0,30", "*/5"] },
  { name: "hour", least: 0, most: 23, size: 24, examples: ["9", "9-17", "6,18", "*/2"] },
  { name: "dayOfMonth", least: 1, most: 31, size: 31, examples: ["1", "1-7", "1,15", "*/2", "L"] },
  { name: "month", least: 1, most: 12, size: 12, examples: ["1", "JAN", "4-9", "*/3"] },
  { name: "dayOfWeek", least: 0, most: 7, size: 7, examples: ["1", "MON-FRI", "5L", "MON#2"] },
];

// Croner also reads 15W and a leading +, which CronFields cannot express.
const UNSUPPORTED = /\dW|\+|\?/i;

function refuse(why: Statement): never {
  throw badInput(fieldError("cron", why));
}

function expandNickname(line: string): string {
  const nickname = line.toLowerCase();
  if (nickname === "@reboot") refuse(scheduleError("reboot"));
  return (
    NICKNAMES.get(nickname) ??
    refuse(scheduleError("unknownNickname", { line, nicknames: [...NICKNAMES.keys()].join(", ") }))
  );
}

function splitFields(cron: string): string[] {
  const line = cron.normalize("NFKC").trim();
  const texts = (line.startsWith("@") ? expandNickname(line) : line).split(/\s+/).filter(Boolean);
  if (texts.length === FIELDS.length) return texts;
  const advice = texts.length > FIELDS.length && adviseOnLongLine(texts, isValid);
  return refuse(together(scheduleError("fieldCount", { count: texts.length }), advice));
}

function respellWeekdays(text: string): string {
  return (
    text
      // A step with no end runs up to 7, so `1/2` takes in Sunday. Croner stops at 6.
      .replace(/(?<=^|,)(\w+)\//g, "$1-7/")
      // Croner reads SUN at a range's end as 7, even in `0-SUN`.
      .replace(/(?<=^|,)0+-sun/gi, "0-0")
      // Cronie reads 0 there as 7, as in `fri-0`.
      .replace(/(?<=^|,)(?!0+-|sun-)(\w+)-0+(?=,|$)/gi, "$1-7")
  );
}

/** Says in Croner's terms what it would refuse, or read in another way than cron. */
function respell(text: string, field: Field): string {
  if (text === "?") return "*";
  const ended = field.most === 7 ? respellWeekdays(text) : text;
  // A step longer than its field fires on the first value only.
  return ended.replace(/(?<=\/)\d+/g, (step) => String(Math.min(Number(step), field.size)));
}

function tryPattern(texts: string[]): CronPattern | null {
  if (texts.some((text) => UNSUPPORTED.test(text) || /(^|,)\//.test(text))) return null;
  try {
    return new CronPattern(texts.join(" "), undefined, { sloppyRanges: true });
  } catch {
    return null;
  }
}

const respellAll = (typed: string[]): string[] => FIELDS.map((field, index) => respell(typed[index] ?? "", field));
const isValid = (typed: string[]): boolean => tryPattern(respellAll(typed)) !== null;

function causeIn(text: string, { least, most, examples }: Field): Statement {
  const outside = text.match(/(?<![/#\d])\d+/g)?.find((value) => Number(value) < least || Number(value) > most);
  if (outside) return scheduleError("outside", { value: outside, least, most });
  if (/\/0+(?!\d)/.test(text)) return scheduleError("zeroStep");
  if (/#(?![1-5](,|$))/.test(text)) return scheduleError("badNth");
  const backwards = [...text.matchAll(/(\d+)-(\d+)/g)].find(([, from, to]) => Number(from) > Number(to));
  if (backwards) return scheduleError("backwards", { range: backwards[0] });
  return scheduleError("examples", { examples: examples.slice(0, -1).join(", "), last: examples.at(-1) ?? "" });
}

/** Croner's messages count its own fields and from zero, so try each field alone and word the cause here. */
function refuseBadField(texts: string[]): never {
  for (const [index, field] of FIELDS.entries()) {
    const text = texts[index] ?? "";
    if (tryPattern(FIELDS.map((other) => (other === field ? respell(text, field) : "*")))) continue;
    refuse(scheduleError("badField", { field: scheduleError(field.name), text, cause: causeIn(text, field) }));
  }
  return refuse(scheduleError("badLine", { line: texts.join(" ") }));
}

const toValues = (flags: number[]): number[] => flags.flatMap((flag, value) => (flag ? [value] : []));
const toBits = (flags: number[]): number => toValues(flags).reduce((bits, value) => bits | (1 << value), 0);

/** Throws a `bad_input` problem that names the field and the cause. */
export const parseCron = memoize(20_000, (cron: string): CronFields => {
  const typed = splitFields(cron);
  const texts = respellAll(typed);
  const pattern = tryPattern(texts) ?? refuseBadField(typed);
  const [anyMinute, anyHour, anyDay, , anyWeekday] = texts.map((text) => text.startsWith("*"));
  return {
    minutes: toValues(pattern.minute),
    hours: toValues(pattern.hour),
    days: toBits(pattern.day),
    months: toBits(pattern.month),
    lastDay: pattern.lastDayOfMonth,
    lastWorkday: pattern.lastWeekday,
    weekdays: pattern.dayOfWeek,
    needsBothDays: Boolean(anyDay || anyWeekday),
    followsWallClock: Boolean(anyMinute || anyHour),
  };
});
