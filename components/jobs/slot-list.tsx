import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import type { UpcomingSlots } from "@/lib/protocol/jobs";

const MOST_DAYS_OFF = 6;

export function SlotList({ upcoming }: { upcoming: UpcomingSlots }): ReactNode {
  const t = useTranslations("job");
  const locale = useLocale();
  const { slots, periods, daysOff, holidaysUnknownAfter } = upcoming;
  return (
    <div className="space-y-2 text-sm">
      {slots.length === 0 && <Notice tone="tone-amber">{t("daysOff.all")}</Notice>}
      <ol className="space-y-1 empty:hidden">
        {slots.map((at, index) => (
          <li key={at} className="flex flex-wrap justify-between gap-x-4">
            <Time at={at} />
            <span className="text-muted">{t("forPeriod", { period: periods[index] ?? "" })}</span>
          </li>
        ))}
      </ol>
      {slots.length > 0 && daysOff.length > 0 && (
        <p className="flex flex-wrap gap-x-3 text-xs text-muted">
          <span className="font-medium">{t("daysOff.label")}</span>
          {daysOff.slice(0, MOST_DAYS_OFF).map(({ date, holiday }) => (
            <span key={date}>{holiday ? t("daysOff.holiday", { date, name: holiday[locale] }) : date}</span>
          ))}
          {daysOff.length > MOST_DAYS_OFF && (
            <span>{t("daysOff.more", { count: daysOff.length - MOST_DAYS_OFF })}</span>
          )}
        </p>
      )}
      {holidaysUnknownAfter && (
        <Notice tone="tone-amber">{t("daysOff.unknown", { date: holidaysUnknownAfter })}</Notice>
      )}
    </div>
  );
}
