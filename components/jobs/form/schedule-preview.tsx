import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { SlotList } from "@/components/jobs/slot-list";
import { withQuery } from "@/components/ui/call-api";
import { FailureNotice } from "@/components/ui/failure-notice";
import { Notice } from "@/components/ui/notice";
import { JobZone } from "@/components/ui/time";
import { useApiRead } from "@/components/ui/use-api-read";
import type { SchedulePreview as Preview } from "@/lib/protocol/jobs";
import type { Draft } from "./draft";

// More often than hourly is as likely a star in the wrong place as a wish.
const MOST_RUNS_WITHOUT_WARNING = 24;

export function SchedulePreview({ draft: { cron, timeZone, calendar, unit, offset } }: { draft: Draft }): ReactNode {
  const t = useTranslations("jobForm.schedule");
  const complete = cron.trim() && timeZone.trim();
  const { data, failure } = useApiRead<Preview>(
    complete ? withQuery("/schedule", { cron, timeZone, calendar, unit, offset, count: 5 }) : null,
  );
  if (failure) return <FailureNotice failure={failure} />;
  return (
    <div aria-live="polite" className="space-y-2">
      <div className="min-h-30 rounded-lg bg-sunken p-3">
        {data ? (
          <JobZone value={timeZone.trim()}>
            <p className="mb-1.5 font-medium">
              <ScheduleWords schedule={{ cron, timeZone, calendar }} />
            </p>
            <SlotList upcoming={data} />
          </JobZone>
        ) : (
          <p className="text-sm text-muted">{t("previewing")}</p>
        )}
      </div>
      {data && data.mostRunsPerDay > MOST_RUNS_WITHOUT_WARNING && (
        <Notice tone="tone-amber" title={t("manyRuns", { count: data.mostRunsPerDay })}>
          {t("manyRunsHint")}
        </Notice>
      )}
    </div>
  );
}
