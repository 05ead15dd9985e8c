import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useLive } from "@/components/shell/live-provider";
import { Link } from "@/components/ui/link";
import { useFormatTime } from "@/components/ui/time";
import type { Triage } from "@/lib/protocol/periods";

/** What was checked, and when, and what was not: an empty list alone would prove nothing. */
export function Coverage({ triage: { jobs, watcher } }: { triage: Triage }): ReactNode {
  const t = useTranslations("triage.coverage");
  const formatTime = useFormatTime();
  const { lastPassAt } = useLive().watcher ?? watcher;
  const toReview = (["unconfirmed", "withPendingChange"] as const).filter((kind) => jobs[kind] > 0);
  return (
    <p className="flex flex-wrap gap-x-3 text-sm">
      <span>{t("watched", { watched: jobs.watched, total: jobs.total })}</span>
      {jobs.paused > 0 && <span>{t("paused", { count: jobs.paused })}</span>}
      <span>{lastPassAt ? t("checkedAt", { time: formatTime(lastPassAt, true) }) : t("neverChecked")}</span>
      {toReview.map((kind) => (
        <Link key={kind} href="/jobs" className="link min-h-6">
          {t(kind, { count: jobs[kind] })}
        </Link>
      ))}
    </p>
  );
}
