import cronstrue from "cronstrue";
import "cronstrue/locales/ja";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDuration } from "@/components/time/use-duration";
import type { Locale } from "@/lib/i18n/locales";
import { isCron, type Schedule } from "@/lib/schedule/types";

function cronInWords(cron: string, locale: Locale): string {
  try {
    return cronstrue.toString(cron, {
      locale,
      use24HourTimeFormat: true,
      verbose: /\* \* \*$/.test(cron) && /^\d+ \d+ /.test(cron),
    });
  } catch {
    return cron;
  }
}

export function ScheduleWords({ schedule }: { schedule: Schedule | null }): ReactNode {
  const t = useTranslations("job.schedule");
  const locale = useLocale();
  const duration = useDuration();
  if (!schedule) return t("none");
  if (!isCron(schedule)) return t("every", { duration: duration(schedule.everySeconds) });
  return (
    <span title={schedule.cron}>
      {t("cron", { words: cronInWords(schedule.cron, locale), zone: schedule.timeZone })}
    </span>
  );
}
