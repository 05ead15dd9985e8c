import { useLocale } from "next-intl";
import { useDuration } from "@/components/ui/time";
import { memoize } from "@/lib/base/collections";
import { LOCALES } from "@/lib/i18n/locales";

export type Unit = "count" | "rate" | "seconds" | "cost";

const NOT_KNOWN = "–";
const DOLLARS = { style: "currency", currency: "USD" } as const;

// Making a formatter costs far more than using one, and a table has thousands of numbers.
const numberFormats = memoize(LOCALES.length, (locale: string) => ({
  count: new Intl.NumberFormat(locale),
  rate: new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 1 }),
  cost: new Intl.NumberFormat(locale, DOLLARS),
  smallCost: new Intl.NumberFormat(locale, { ...DOLLARS, maximumSignificantDigits: 2 }),
}));

/** Null, where there is nothing to count from, is shown as a dash. */
export function useFigureFormats(): Record<Unit, (value: number | null) => string> {
  const duration = useDuration();
  const { count, rate, cost, smallCost } = numberFormats(useLocale());
  const orDash = (format: (value: number) => string) => (value: number | null) =>
    value === null ? NOT_KNOWN : format(value);
  return {
    count: orDash((value) => count.format(value)),
    // One stop in ten thousand must not read as 100%.
    rate: orDash((value) => rate.format(value < 1 ? Math.min(value, 0.999) : value)),
    seconds: orDash((value) => duration(value < 10 ? value : Math.round(value))),
    cost: orDash((value) => (value > 0 && value < 0.01 ? smallCost : cost).format(value)),
  };
}
