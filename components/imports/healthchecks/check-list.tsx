import { TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { Badge } from "@/components/ui/badge";
import { ShortList } from "@/components/ui/short-list";
import { useDuration } from "@/components/ui/use-duration";
import type { CheckRow } from "@/lib/connectors/healthchecks/views";

const SHOWN = 20;

/** Those that lose something come first. */
export function CheckList({ checks }: { checks: CheckRow[] }): ReactNode {
  const t = useTranslations("pings");
  const duration = useDuration();
  const rows = checks.map((check, at) => ({ ...check, at })).sort((a, b) => b.notes.length - a.notes.length);
  return (
    <ShortList items={rows} shown={SHOWN} className="divide-y divide-line border-y border-line empty:hidden">
      {({ at, job, slug, action, schedule, graceSeconds, notes }) => (
        <li key={at} className="space-y-1 py-2.5 text-sm">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <span className="min-w-0 font-medium wrap-anywhere">{job}</span>
            {slug && slug !== job && <code className="min-w-0 text-xs wrap-anywhere text-muted">{slug}</code>}
            <Badge tone={action === "known" ? "tone-gray" : "tone-blue"}>{t(`list.action.${action}`)}</Badge>
          </div>
          <p className="text-muted">
            <ScheduleWords schedule={schedule} /> · {t("list.grace", { duration: duration(graceSeconds) })}
          </p>
          {notes.map(({ code }) => (
            <p key={code} className="tone-amber flex gap-1.5">
              <TriangleAlert className="mt-0.5 text-tone" />
              {t(`note.${code}`)}
            </p>
          ))}
        </li>
      )}
    </ShortList>
  );
}
