import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { LOCALE_NAMES } from "@/lib/i18n/locales";
import type { ChannelRules } from "@/lib/protocol/channels";

const MOST_NAMES = 3;

export function RulesBrief({ rules }: { rules: ChannelRules }): ReactNode {
  const t = useTranslations("channels");
  const { audience, jobs, tags, summaryAt, quietHours, timeZone, locale } = rules;

  function some(all: string[]): string {
    const names = all.slice(0, MOST_NAMES).join(", ");
    return all.length > MOST_NAMES ? t("brief.more", { names, count: all.length - MOST_NAMES }) : names;
  }

  const parts = [
    t(`audience.${audience}`),
    jobs.length + tags.length === 0 && t("brief.everyJob"),
    jobs.length > 0 && t("brief.jobs", { names: some(jobs) }),
    tags.length > 0 && t("brief.tags", { names: some(tags) }),
    summaryAt ? t("brief.summary", { time: summaryAt }) : t("brief.noSummary"),
    quietHours && t("brief.quiet", quietHours),
    timeZone,
    LOCALE_NAMES[locale],
  ];
  return <p className="text-sm text-muted">{parts.filter(Boolean).join(" · ")}</p>;
}
