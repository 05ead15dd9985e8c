import { useLocale } from "next-intl";

const A_SUNDAY = Date.UTC(2023, 0, 1);

/** 0 is Sunday. */
export function useWeekdayName(): (weekday: number) => string {
  const format = new Intl.DateTimeFormat(useLocale(), { weekday: "short", timeZone: "UTC" });
  return (weekday) => format.format(A_SUNDAY + weekday * 86_400_000);
}
