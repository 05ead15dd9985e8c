import cronstrue from "cronstrue";
import "cronstrue/locales/ja";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDuration } from "@/components/time/use-duration";
import type { Locale } from "@/lib/i18n/locales";
import { isCron, type Schedule } from "@/lib/schedule/types";

function cronInWords(cron: string, locale: Locale): string {
  try {
    // The library's Japanese puts a word-for-word "at" before each time.
    return cronstrue.toString(cron, { locale, use24HourTimeFormat: true }).replace(/次において実施 ?/g, "");
  } catch {
    return cron;
  }
}

/** The commonest schedule gets words of our own, because the library's leave out "every day". */
function dailyTime(cron: string): string | undefined {
  const [, minute, hour] = /^(\d+) (\d+) \* \* \*$/.exec(cron) ?? [];
  return minute && hour && `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;
}

export function ScheduleWords({ schedule }: { schedule: Schedule | null }): ReactNode {
  const t = useTranslations("job.schedule");
  const locale = useLocale();
  const duration = useDuration();
  if (!schedule) return t("none");
  if (!isCron(schedule)) return t("every", { duration: duration(schedule.everySeconds) });
  const time = dailyTime(schedule.cron);
  const words = time ? t("daily", { time }) : cronInWords(schedule.cron, locale);
  return <span title={schedule.cron}>{t("cron", { words, zone: schedule.timeZone })}</span>;
}
