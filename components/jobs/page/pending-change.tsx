import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { StageChange } from "@/components/jobs/stage-words";
import { NeedsRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { Byline, useDuration } from "@/components/ui/time";
import type { JobInput } from "@/lib/protocol/job-definition";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { isCron } from "@/lib/rules/schedule/types";

/** As in a job's file, one line for each item of a list. */
function plainly(value: unknown): string {
  if (Array.isArray(value)) return value.map(plainly).join("\n") || "[]";
  if (typeof value !== "object" || value === null) return String(value);
  return Object.entries(value)
    .map(([key, inner]) => `${key}: ${plainly(inner)}`)
    .join(", ");
}

type Sides = Record<"now" | "proposed", JobInput>;

function Value({ field, side, sides }: { field: keyof JobInput; side: keyof Sides; sides: Sides }): ReactNode {
  const [of, other] = [sides[side], sides[side === "now" ? "proposed" : "now"]];
  const t = useTranslations();
  const duration = useDuration();
  const { schedule = null, period, stages, needs } = of;
  if (field === "schedule") {
    return (
      <>
        <ScheduleWords schedule={schedule} />
        {isCron(schedule) && <span className="block font-mono text-xs">{schedule.cron}</span>}
      </>
    );
  }
  if (field === "period" && period) {
    const unit = t(`jobForm.schedule.unit.${period.unit}`);
    return period.offset ? t("job.pending.withOffset", { unit, offset: period.offset }) : unit;
  }
  if (field === "stages" && stages) return <StageChange side={side} stages={stages} other={other.stages ?? []} />;
  if (field === "needs" && needs) return needs.join("\n") || t("job.pending.noNeeds");
  const value = of[field];
  if (value === null || (Array.isArray(value) && value.length === 0)) return t("job.pending.none");
  if (typeof value === "boolean") return t(value ? "job.safe.on" : "job.safe.off");
  if (typeof value === "number" && field.endsWith("Seconds")) return duration(value);
  return <span className="font-mono text-xs wrap-anywhere">{plainly(value)}</span>;
}

export function PendingChange({
  job,
  pending,
}: {
  job: JobView;
  pending: NonNullable<JobView["pendingChange"]>;
}): ReactNode {
  const t = useTranslations("job.pending");
  const sides = { now: job, proposed: pending.change };
  const review = (accept: boolean): Promise<unknown> =>
    callApi("POST", `${jobPath(job.name)}/pending-change`, { id: pending.id, accept });
  return (
    <Card
      title={t(job.source ? "ofSource.title" : "title")}
      aside={<Byline name={pending.by} at={pending.at} />}
      className="tone-amber border-tone!"
    >
      <p className="text-sm text-muted">{t(job.source ? "ofSource.body" : "body")}</p>
      <table className="my-3 w-full table-fixed text-left text-sm">
        <thead className="text-xs text-muted">
          <tr className="*:pb-1.5 *:font-medium">
            <th scope="col" className="w-1/4">
              {t("field")}
            </th>
            <th scope="col">{t("now")}</th>
            <th scope="col">{t("proposed")}</th>
          </tr>
        </thead>
        <tbody>
          {(Object.keys(pending.change) as (keyof JobInput)[]).map((field) => (
            <tr key={field} className="border-t border-line align-top *:py-2 *:pr-3 *:whitespace-pre-line">
              <th scope="row" className="font-medium max-sm:pr-1! max-sm:text-xs/5">
                {t(`fields.${field}`)}
              </th>
              <td className="text-muted">
                <Value field={field} side="now" sides={sides} />
              </td>
              <td>
                <Value field={field} side="proposed" sides={sides} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <NeedsRole role="responder">
        <div className="flex flex-wrap gap-2">
          <ActionButton variant="primary" action={() => review(true)}>
            {t("accept")}
          </ActionButton>
          <ActionButton action={() => review(false)}>{t("reject")}</ActionButton>
        </div>
      </NeedsRole>
    </Card>
  );
}
