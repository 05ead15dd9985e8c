import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StateBadge } from "@/components/periods/badges";
import { PeriodItems } from "@/components/periods/period-items";
import { StageStrip } from "@/components/periods/stages";
import { lookOf, useLookWord } from "@/components/periods/state-look";
import { UnwatchedBadge } from "@/components/periods/unwatched";
import { Link } from "@/components/ui/link";
import { RowLink, useRowKeys, TableHead } from "@/components/ui/table";
import { useDuration, Time } from "@/components/ui/time";
import { decisionPath } from "@/lib/protocol/links";
import type { PeriodRow } from "@/lib/protocol/periods";

export function HistoryStrip({ oldestFirst }: { oldestFirst: PeriodRow[] }): ReactNode {
  const lookWord = useLookWord();
  return (
    <ol className="flex flex-wrap gap-1">
      {oldestFirst.map((row) => {
        const { word, tone, hollow, icon: Icon } = lookOf(row, row.jobConfirmed);
        const words = `${row.period}: ${lookWord(word)}`;
        return (
          <li key={row.period}>
            <Link
              href={decisionPath(row.job, row.period)}
              aria-label={words}
              title={words}
              className={clsx(
                "flex h-9 w-6.5 items-center justify-center rounded-md border text-tone hover:border-tone",
                hollow ? "border-dashed border-tone" : "border-tone/25 bg-tone-soft",
                tone,
              )}
            >
              <Icon />
            </Link>
          </li>
        );
      })}
    </ol>
  );
}

export function DurationChart({ oldestFirst }: { oldestFirst: PeriodRow[] }): ReactNode {
  const t = useTranslations("job.durations");
  const duration = useDuration();
  const known = oldestFirst.flatMap(({ durationSeconds }) => durationSeconds ?? []).sort((a, b) => a - b);
  const longest = known.at(-1);
  if (longest === undefined) return <p className="text-sm text-muted">{t("none")}</p>;

  const summary = t("summary", {
    median: duration(known[Math.floor(known.length / 2)] ?? 0),
    longest: duration(longest),
  });
  return (
    <figure>
      <div aria-hidden className="flex h-24 items-end gap-0.5 border-b border-line sm:gap-1">
        {oldestFirst.map((row) => (
          <div
            key={row.period}
            title={`${row.period}: ${row.durationSeconds === null ? t("unknown") : duration(row.durationSeconds)}`}
            style={{ height: `${(100 * (row.durationSeconds ?? 0)) / (longest || 1)}%` }}
            className={clsx(
              "max-w-6.5 flex-1 rounded-t-sm",
              row.durationSeconds !== null && "min-h-0.5",
              row.state === "ok" ? "bg-edge" : ["bg-tone", lookOf(row, row.jobConfirmed).tone],
            )}
          />
        ))}
      </div>
      <figcaption className="mt-2 text-xs text-muted">{summary}</figcaption>
    </figure>
  );
}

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
              <PeriodItems row={row} className="mt-1 text-xs lg:max-w-52" />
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
