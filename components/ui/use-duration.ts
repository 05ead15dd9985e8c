import { useTranslations } from "next-intl";

const UNITS = [
  ["days", 86_400],
  ["hours", 3600],
  ["minutes", 60],
  ["seconds", 1],
] as const;

/** Words a number of seconds in its two largest units: "2 h 5 min". */
export function useDuration(): (seconds: number) => string {
  const t = useTranslations("common.duration");
  return (seconds) => {
    if (seconds < 10) return t("seconds", { n: String(Math.round(Math.max(0, seconds) * 10) / 10) });
    const largest = UNITS.findIndex(([, size]) => seconds >= size);
    const [larger = "", smaller] = UNITS.map(([unit, size], index) => ({
      unit,
      n: Math.floor((seconds % (UNITS[index - 1]?.[1] ?? Infinity)) / size),
    }))
      .slice(largest, largest + 2)
      .filter(({ n }) => n > 0)
      .map(({ unit, n }) => t(unit, { n: String(n) }));
    return smaller ? t("joined", { larger, smaller }) : larger;
  };
}
