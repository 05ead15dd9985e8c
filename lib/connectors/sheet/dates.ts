import { Temporal } from "temporal-polyfill";
import { memoize } from "@/lib/base/collections";
import { formatDate } from "@/lib/rules/schedule/wall-clock";
import { Unsettled, refuse } from "./refusals";
import { say } from "./say";

export const DATE_ORDERS = ["day first", "month first", "year first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** The date at the start of a text, as the wall time of its midnight in each order that makes it a real date. */
interface WrittenDate {
  readings: { order: DateOrder | "certain"; midnight: number }[];
  rest: string;
}

type Reading = [DateOrder | "certain", year: number, month: number, day: number];

const MONTHS = "january february march april may june july august september october november december".split(" ");
const FIRST_YEAR = 1970;
const REIWA_YEAR_ZERO = 2018;
export const MONTH_NAME = `(?:${MONTHS.flatMap((month) => [month, month.slice(0, 3)]).join("|")}|sept)`;
const WEEKDAY =
  /^(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?)(?:day)?[.,]* |\([日月火水木金土](?:曜日?)?\)|[日月火水木金土]曜日?/i;

const monthNamed = (name: string): number => MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
const fullYear = (digits: string): number => Number(digits) + (digits.length === 2 ? 2000 : 0);

// Parsers of free dates pick one reading of 24/05/14. We need them all, to refuse it unless the file settles the order.
const SPELLINGS: [RegExp, (a: string, b: string, c: string) => Reading[]][] = [
  [/^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d) ?日?/, (year, month, day) => [["certain", +year, +month, +day]]],
  [/^(20\d\d)(0[1-9]|1[0-2])([0-3]\d)(?=$|[ T])/, (year, month, day) => [["certain", +year, +month, +day]]],
  [
    /^(?:令和|R) ?(\d\d?)[/.年](\d\d?)[/.月](\d\d?)(?!\d)日?/,
    (year, month, day) => [["certain", REIWA_YEAR_ZERO + +year, +month, +day]],
  ],
  [
    new RegExp(String.raw`^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?(${MONTH_NAME})[.,]?[-/ ]?(\d{4}|\d\d)(?![\d:])`, "i"),
    (day, month, year) => [["certain", fullYear(year), monthNamed(month), +day]],
  ],
  [
    new RegExp(String.raw`^(${MONTH_NAME})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?!\d)`, "i"),
    (month, day, year) => [["certain", +year, monthNamed(month), +day]],
  ],
  [
    /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d?)(?![\d:])/,
    (first, second, third) => [
      ["day first", fullYear(third), +second, +first],
      ["month first", fullYear(third), +first, +second],
      ["year first", fullYear(first), +second, +third],
    ],
  ],
];

/** Of a date such as 20261002; null if there is no such day. A sheet has few days, and names each many times. */
const midnightOf = memoize(10_000, (digits: number): number | null => {
  try {
    return Temporal.PlainDate.from(String(digits)).toZonedDateTime("UTC").epochMilliseconds;
  } catch {
    return null;
  }
});

/** Half-width, with plain hyphens and single spaces. */
export function plainDateText(text: string): string {
  if (/^[\d/:.+TZ-]+(?: [\d:.+-]+)?$/.test(text)) return text;
  return text
    .normalize("NFKC")
    .replace(/[\p{Pd}−]/gu, "-")
    .replace(WEEKDAY, " ")
    .replace(/\s+/g, " ")
    .trim();
}

/** Null when the text does not start like a date. */
export function findDate(text: string): WrittenDate | null {
  const plain = plainDateText(text);
  for (const [spelling, read] of SPELLINGS) {
    const [whole, a = "", b = "", c = ""] = spelling.exec(plain) ?? [];
    if (!whole) continue;
    const readings: WrittenDate["readings"] = [];
    for (const [order, year, month, day] of read(a, b, c)) {
      const midnight = year < FIRST_YEAR ? null : midnightOf(year * 10_000 + month * 100 + day);
      if (midnight !== null) readings.push({ order, midnight });
    }
    return { readings, rest: plain.slice(whole.length).trim() };
  }
  return null;
}

/** Those of `orders` that this date leaves possible: one 13/10/2026 settles all the others in its file. */
export function ordersFitting({ readings }: WrittenDate, orders: DateOrder[]): DateOrder[] {
  if (readings.every(({ order }) => order === "certain")) return orders;
  return orders.filter((order) => readings.some((reading) => reading.order === order));
}

export function settleDate({ readings }: WrittenDate, orders: DateOrder[]): number {
  if (readings.length === 0) refuse(say("noSuchDate"));
  const fitting = readings.filter(({ order }) => order === "certain" || orders.includes(order));
  const [midnight, other] = new Set(fitting.map((reading) => reading.midnight));
  if (midnight === undefined) refuse(say("mixedDateOrder"));
  if (other === undefined) return midnight;
  throw new Unsettled(say("unclearDate", { one: formatDate(midnight), other: formatDate(other) }));
}
