import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { JobBadge } from "@/components/periods/job-badge";
import { Badge } from "@/components/ui/badge";
import { RowLink, useRowKeys } from "@/components/ui/row-link";
import { TableHead } from "@/components/ui/table-head";
import type { JobListRow } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";

const COLUMNS = ["job", "schedule", "latest", "attention"] as const;

export function JobsTable({ rows }: { rows: JobListRow[] }): ReactNode {
  const t = useTranslations("job.list");
  useRowKeys();
  return (
    <table aria-label={t("title")} className="data-table stacked">
      <TableHead headings={COLUMNS.map((column) => t(`column.${column}`))} />
      <tbody>
        {rows.map(({ job, latest, openStops }) => (
          <tr key={job.name}>
            <td className="w-full text-base lg:w-1/4">
              <RowLink href={jobPath(job.name)}>{job.name}</RowLink>
            </td>
            <td className="text-muted max-lg:w-full">
              <ScheduleWords schedule={job.schedule} />
            </td>
            <td>
              <span className="flex flex-wrap items-center gap-x-2">
                <JobBadge paused={job.paused} confirmed={job.confirmed} latest={latest} />
                <span className="text-xs wrap-anywhere text-muted">{latest?.period}</span>
              </span>
            </td>
            <td className="space-x-1.5">
              {openStops > 0 && <Badge tone="tone-red">{t("openStops", { count: openStops })}</Badge>}
              {!job.confirmed && <Badge hollow>{t("unconfirmed")}</Badge>}
              {job.pendingChange && <Badge tone="tone-amber">{t("pendingChange")}</Badge>}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
