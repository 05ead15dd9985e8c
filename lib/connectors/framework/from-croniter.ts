import { eitherDay, fullDayFields } from "./either-day";

// Schedulers in Python read a cron line with croniter, which differs from cron in ranges, steps, the two day fields and a sixth field.

interface Field {
  least: number;
  most: number;
  names?: string[];
}

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAY: Field = { least: 0, most: 6, names: ["sun", "mon", "tue", "wed", "thu", "fri", "sat"] };
const FIELDS: Field[] = [
  { least: 0, most: 59 },
  { least: 0, most: 23 },
  { least: 1, most: 31 },
  { least: 1, most: 12, names: MONTHS },
  WEEKDAY,
];

/** Not a number where the field has no such value. */
function valueOf(word: string, field: Field): number {
  const { least, most, names = [] } = field;
  const value = /^\d+$/.test(word) ? Number(word) : least + names.indexOf(word.toLowerCase());
  if (field === WEEKDAY && value === 7) return 0;
  return value >= least && value <= most ? value : NaN;
}

const stepping = (from: number, to: number, step: number): number[] =>
  Array.from({ length: Math.max(0, Math.floor((to - from) / step) + 1) }, (_, count) => from + count * step);

function wrapping(from: number, to: number, step: number, { least, most }: Field): number[] {
  const toTheEnd = stepping(from, most, step);
  const left = (most - from) % step;
  // It begins again at the first value, unless the step reaches past that one.
  return [...toTheEnd, ...stepping(least + (step > left + 1 ? step - left : 0), to, step)];
}

/** One item of a field's list. What both read alike keeps its spelling. */
function respell(item: string, field: Field): string {
  if (field === WEEKDAY && /^l\d$/i.test(item)) return `${item.slice(1)}L`;
  const [, first = "", last, by] = /^(\w+)(?:-(\w+))?(?:\/([1-9]\d*))?$/.exec(item) ?? [];
  const [from, to, step] = [valueOf(first, field), last ? valueOf(last, field) : field.most, Number(by ?? 1)];
  if ((!last && !by) || Number.isNaN(from + to)) return item;
  if (!last) return field === WEEKDAY ? stepping(from, to, step).join() : item;
  if (from === to) return `${field.least}-${field.most}${by ? `/${by}` : ""}`;
  if (from < to) return first === "7" && field === WEEKDAY ? stepping(from, to, step).join() : item;
  return field === WEEKDAY && last === "7" && !by ? item : wrapping(from, to, step, field).join();
}

function respellField(text: string, field: Field): string {
  const items = text.split(",");
  return text === "?" || items.includes("*") ? "*" : items.map((item) => respell(item, field)).join();
}

function dayFields(day: string, weekday: string): [day: string, weekday: string] {
  // The nth weekday of a month is the only day, whatever the other field says.
  if (/#|\dL/.test(weekday)) return ["*", weekday];
  const full = fullDayFields(day, weekday);
  if (full.day && weekday.includes("*") && weekday !== "*") return ["*", weekday];
  if (full.weekday && day.includes("*") && day !== "*") return [day, "*"];
  return eitherDay(day, weekday);
}

/** The cron line that fires when croniter's does. One that has no such twin comes back as it is, to be refused. */
export function fromCroniter(expression: string): string {
  const texts = expression.trim().split(/\s+/);
  // The second comes after the five, and then the year.
  const [second = "0", year = "*", ...more] = texts.slice(FIELDS.length);
  if (texts.length < FIELDS.length || !/^\d+$/.test(second) || year !== "*" || more.length > 0) return texts.join(" ");
  const [minute, hour, day = "", month, weekday = ""] = FIELDS.map((field, at) => respellField(texts[at] ?? "", field));
  const [days, weekdays] = dayFields(day, weekday);
  return [minute, hour, days, month, weekdays].join(" ");
}
