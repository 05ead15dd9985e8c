import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Time } from "@/components/time/time";

export function SlotList({ slots }: { slots: { at: string; period: string }[] }): ReactNode {
  const t = useTranslations("job");
  return (
    <ol className="space-y-1 text-sm">
      {slots.map(({ at, period }) => (
        <li key={at} className="flex flex-wrap justify-between gap-x-4">
          <Time at={at} />
          <span className="text-muted">{t("forPeriod", { period })}</span>
        </li>
      ))}
    </ol>
  );
}
