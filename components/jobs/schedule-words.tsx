import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDuration } from "@/components/ui/use-duration";
import { JAPAN, calendarKey } from "@/lib/protocol/calendars";
import { isCron, type Schedule } from "@/lib/rules/schedule/types";
import { commonSchedule, cronInWords } from "./cron-words";

export function ScheduleWords({ schedule }: { schedule: Schedule | null }): ReactNode {
  const t = useTranslations("job.schedule");
  const locale = useLocale();
  const duration = useDuration();
  if (!schedule) return t("none");
  if (!isCron(schedule)) return t("every", { duration: duration(schedule.everySeconds) });
  const { cron, timeZone: zone, calendar } = schedule;
  const common = commonSchedule(cron);
  const words = t("cron", { words: common ? t(common.kind, { time: common.time }) : cronInWords(cron, locale), zone });
  const except = calendar && t(calendarKey(calendar) === JAPAN ? "exceptJapan" : "except", { words, calendar });
  return <span title={cron}>{except || words}</span>;
}
