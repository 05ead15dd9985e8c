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

export function wordMeasure(t: Words, measure: Measure, value: number): string {
  const [unit, size] = unitFor(measure, value);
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
