import { useLocale } from "next-intl";
import { useMemo } from "react";
import { useDuration } from "@/components/ui/time";

export type Unit = "count" | "rate" | "seconds" | "cost";

const NOT_KNOWN = "–";

/** Null, where there is nothing to count from, is shown as a dash. */
export function useFigureFormats(): Record<Unit, (value: number | null) => string> {
  const [locale, duration] = [useLocale(), useDuration()];
  const { count, rate, cost, smallCost } = useMemo(() => {
    const dollars = { style: "currency", currency: "USD" } as const;
    return {
      count: new Intl.NumberFormat(locale),
      rate: new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 1 }),
      cost: new Intl.NumberFormat(locale, dollars),
      smallCost: new Intl.NumberFormat(locale, { ...dollars, maximumSignificantDigits: 2 }),
    };
  }, [locale]);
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
