import { together } from "@/lib/base/invalid";
import type { Statement } from "@/lib/base/statement";
import { scheduleError } from "@/lib/i18n/en/schedule-errors";

// Other schedulers add seconds before cron's five fields, or a year after them. Some also number the weekdays differently.

const WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];
const NAMES = [...WEEKDAYS, ..."JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ")].join("|");
const TIME_FIELD = new RegExp(String.raw`^(?!/)([\d*?,/#LW-]|${NAMES})+$`, "i");

/** The words at the start that can only be fields of a schedule. */
export function leadingTimeFields(words: string[]): string[] {
  // `w` and `l` can be programs.
  const end = words.findIndex((word) => !TIME_FIELD.test(word) || /^([lw]|-+[lw]*)$/.test(word));
  return end < 0 ? words : words.slice(0, end);
}

/** Null where it is not one of Quartz's weekdays, which run from Sunday as 1 to Saturday as 7. */
function cronWeekday(text: string): number | null {
  const day = /^\d+$/.test(text) ? Number(text) - 1 : WEEKDAYS.indexOf(text);
  return day >= 0 && day < WEEKDAYS.length ? day : null;
}

function cronWeekdays(item: string): string | null {
  if (item === "*") return item;
  if (item === "L") return "6";
  const [, first = "", nth, last, step] = /^(\*|\d+|[A-Z]{3})(?:(L|#\d)|(?:-(\w+))?(?:\/([1-7]))?)$/.exec(item) ?? [];
  const from = first === "*" ? 0 : cronWeekday(first);
  const to = last ? cronWeekday(last) : step ? 6 : from;
  if (from === null || to === null) return null;
  if (!step && from <= to) return /^\d/.test(item) ? `${from}${last ? `-${to}` : (nth ?? "")}` : item;
  // Quartz lets a range run past Saturday, and cron's steps would go on to its second Sunday.
  const days = Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, index) => (from + index) % 7);
  return days.filter((_, index) => index % Number(step ?? 1) === 0).join();
}

interface Dialect {
  introduction: Statement;
  hasSeconds: boolean;
  sundayIsOne: boolean;
}

/** Quartz and EventBridge need a question mark in one of their two day fields, which shows where those are. */
function dialectOf(fields: string[]): Dialect {
  if (fields.length === 7 || fields[3] === "?" || fields[5] === "?")
    return { introduction: scheduleError("quartz"), hasSeconds: true, sundayIsOne: true };
  if (fields[2] === "?" || fields[4] === "?")
    return { introduction: scheduleError("eventBridge"), hasSeconds: false, sundayIsOne: true };
  if (/^\d{4}/.test(fields[5] ?? ""))
    return { introduction: scheduleError("hasYear"), hasSeconds: false, sundayIsOne: false };
  return { introduction: scheduleError("hasSeconds"), hasSeconds: true, sundayIsOne: false };
}

/** What to write in place of a line of more than five words. It offers a line only if that is valid and means the same. */
export function adviseOnLongLine(words: string[], isValid: (fields: string[]) => boolean): Statement {
  const fields = leadingTimeFields(words).map((field) => field.toUpperCase());
  if (fields.length <= 5 || fields.length > 7) return scheduleError("noCommand");

  const { introduction, hasSeconds, sundayIsOne } = dialectOf(fields);
  if (hasSeconds && !/^\d+$/.test(fields[0] ?? "")) return together(introduction, scheduleError("withinMinute"));
  const rest = fields.slice(hasSeconds ? 1 : 0).map((field) => (field === "?" ? "*" : field));
  const [typed = "", year = "*"] = rest.slice(4);
  const weekdays = sundayIsOne ? typed.split(",").map(cronWeekdays) : [typed];
  const line = [...rest.slice(0, 4), weekdays.join()];
  if (weekdays.includes(null) || !isValid(line)) return together(introduction, scheduleError("noRewrite"));
  return together(
    introduction,
    scheduleError("rewritten", { line: line.join(" ") }),
    line[4] !== typed && scheduleError("sundayDiffers"),
    line[4] !== typed && hasSeconds && scheduleError("spring"),
    year !== "*" && scheduleError("everyYear"),
  );
}

export const NICKNAMES = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
]);

const LONGEST_DELAY_MINUTES = 24 * 60;
const SPARE_MINUTES = 5;

/**
 * The grace for a line under cronie's RANDOM_DELAY, which starts it up to that many minutes late. Undefined where cronie
 * would not delay it. Like cronie, this reads the number that the value begins with.
 */
export function graceForRandomDelay(value = ""): number | undefined {
  const minutes = Number.parseInt(value, 10);
  return minutes > 0 && minutes <= LONGEST_DELAY_MINUTES ? (minutes + SPARE_MINUTES) * 60 : undefined;
}
