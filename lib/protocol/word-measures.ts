import type { createTranslator } from "next-intl";
import type { Messages } from "@/lib/i18n/messages";
import type { Breach, Measure, Range } from "@/lib/rules/decision/ranges";

/** A page's translator, or an alert's. */
type Words = ReturnType<typeof createTranslator<Messages>>;

/** From the smallest up, each with its size. */
export const UNITS = {
  durationSeconds: [
    ["seconds", 1],
    ["minutes", 60],
    ["hours", 3600],
  ],
  inputRows: [["rows", 1]],
  artifactBytes: [
    ["bytes", 1],
    ["kilobytes", 1e3],
    ["megabytes", 1e6],
    ["gigabytes", 1e9],
  ],
} as const;

export type Unit = (typeof UNITS)[Measure][number];

export function unitFor(measure: Measure, value: number): Unit {
  const units: readonly Unit[] = UNITS[measure];
  return units.findLast(([, size]) => value >= size) ?? UNITS[measure][0];
}

const TIME_UNITS = [
  ["days", 86_400],
  ["hours", 3600],
  ["minutes", 60],
  ["seconds", 1],
] as const;

/** Words a number of seconds in its two largest units: "2 h 5 min". */
export function wordDuration(t: Words, seconds: number): string {
  if (seconds < 10) return t("common.duration.seconds", { n: String(Math.round(Math.max(0, seconds) * 10) / 10) });
  const largest = TIME_UNITS.findIndex(([, size]) => seconds >= size);
  const [larger = "", smaller] = TIME_UNITS.map(([unit, size], index) => ({
    unit,
    n: Math.floor((seconds % (TIME_UNITS[index - 1]?.[1] ?? Infinity)) / size),
  }))
    .slice(largest, largest + 2)
    .filter(({ n }) => n > 0)
    .map(({ unit, n }) => t(`common.duration.${unit}`, { n: String(n) }));
  return smaller ? t("common.duration.joined", { larger, smaller }) : larger;
}

export function wordMeasure(t: Words, measure: Measure, value: number): string {
  const [unit, size] = unitFor(measure, value);
  if (unit === "seconds" || unit === "minutes" || unit === "hours") return wordDuration(t, value);
  return t(`ranges.amount.${unit}`, { n: Math.round((value / size) * 100) / 100 });
}

export function wordRange(t: Words, measure: Measure, { min, max }: Range): string {
  const ends = { min: wordMeasure(t, measure, min ?? 0), max: wordMeasure(t, measure, max ?? 0) };
  return t(max === null ? "ranges.atLeast" : min ? "ranges.between" : "ranges.atMost", ends);
}

export function wordBreach(t: Words, { measure, value, ...range }: Breach): string {
  const words = { measure: t(`ranges.measure.${measure}`), range: wordRange(t, measure, range) };
  return value === null
    ? t("ranges.notReported", words)
    : t("ranges.breach", { ...words, value: wordMeasure(t, measure, value) });
}
