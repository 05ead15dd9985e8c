import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StageStrip } from "@/components/periods/stage-strip";
import { StateBadge } from "@/components/periods/state-badge";
import { UnwatchedBadge } from "@/components/periods/unwatched-badge";
import { RowLink, useRowKeys } from "@/components/ui/row-link";
import { TableHead } from "@/components/ui/table-head";
import { Time } from "@/components/ui/time";
import { useDuration } from "@/components/ui/use-duration";
import { decisionPath } from "@/lib/protocol/links";
import type { PeriodRow } from "@/lib/protocol/periods";

const COLUMNS = ["period", "state", "stages", "at", "duration"] as const;

export function PeriodList({ periods }: { periods: PeriodRow[] }): ReactNode {
  const t = useTranslations("job.periods");
  const duration = useDuration();
  useRowKeys();
  return (
    <table className="data-table stacked">
      <TableHead headings={COLUMNS.map((column) => t(column))} />
      <tbody>
        {periods.map((row) => (
          <tr key={row.period}>
            <td className="max-lg:w-full">
              <RowLink href={decisionPath(row.job, row.period)}>{row.period}</RowLink>
            </td>
            <td>
              <StateBadge verdict={row} jobConfirmed={row.jobConfirmed} /> {row.unwatched && <UnwatchedBadge />}
            </td>
            <td>
              <StageStrip stages={row.stages} />
            </td>
            <td className="text-muted">
              <Time at={row.at} />
            </td>
            <td className="text-muted">{row.durationSeconds === null ? "–" : duration(row.durationSeconds)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
