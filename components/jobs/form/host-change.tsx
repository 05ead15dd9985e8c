import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { changedConfigSnippet, changedLineSnippet } from "@/components/jobs/snippets";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import type { JobView } from "@/lib/protocol/jobs";
import { isCron } from "@/lib/rules/schedule/types";

type OnHost = Pick<JobDefinition, "schedule" | "period" | "stages">;

/** What the host has its own copy of. A calendar and a stage's ground for repeating are kept only here. */
function hostsCopy({ schedule, period, stages }: OnHost): string {
  const when = isCron(schedule) ? [schedule.cron.trim(), schedule.timeZone] : schedule;
  return JSON.stringify([when, period.unit, period.offset, stages.map(({ name, kind }) => [name, kind])]);
}

/** Saving changes what is expected. Only the host's own line changes what happens. */
export function HostChange({ job, before, after }: { job: JobView; before: OnHost; after: OnHost }): ReactNode {
  const t = useTranslations("jobForm.host");
  if (hostsCopy(before) === hostsCopy(after)) return null;
  const changed = { ...after, name: job.name };
  const kind = job.runner?.kind;
  return (
    <Notice role="status" tone="tone-amber" title={t("title")}>
      <p>{t("body")}</p>
      {kind !== "stages" && (
        <div className="space-y-1 pt-1">
          <p>{t(kind ? "line" : "lineIfWrapped")}</p>
          <CodeBlock label={t("lineLabel")} text={changedLineSnippet(changed)} />
        </div>
      )}
      {kind !== "wrapped" && (
        <div className="space-y-1 pt-1">
          <p>{t(kind ? "file" : "fileIfAny")}</p>
          <CodeBlock label="resumegate.yaml" text={changedConfigSnippet(changed)} />
        </div>
      )}
      {isCron(after.schedule) && <p>{t("zone", { cron: after.schedule.cron, zone: after.schedule.timeZone })}</p>}
    </Notice>
  );
}
