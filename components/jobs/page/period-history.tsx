import { CalendarSearch } from "lucide-react";
import { useTranslations } from "next-intl";
import { useQueryStates } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { useFigureFormats } from "@/components/figures/formats";
import type { RangeParams } from "@/components/figures/range-params";
import { RangePicker } from "@/components/figures/range-picker";
import { DurationChart, OutcomesChart } from "@/components/figures/series-charts";
import { PeriodStrip } from "@/components/jobs/period-strip";
import { StateBadge } from "@/components/periods/badges";
import { PeriodItems } from "@/components/periods/period-items";
import { SpanLine } from "@/components/periods/span";
import { StageStrip } from "@/components/periods/stage-graph/stage-strip";
import { UnwatchedBadge } from "@/components/periods/unwatched";
import { withQuery } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { CheckField } from "@/components/ui/fields";
import { Link, LoadingBar } from "@/components/ui/link";
import { Pager } from "@/components/ui/pagers";
import { RowLink, useRowKeys, TableHead } from "@/components/ui/table";
import { useDuration, Time } from "@/components/ui/time";
import { DEFAULT_PRESET, type Figures } from "@/lib/protocol/figures";
import type { JobHistory, JobView } from "@/lib/protocol/jobs";
import { decisionPath } from "@/lib/protocol/links";
import type { PeriodRow } from "@/lib/protocol/periods";
import { historyParams } from "./history-params";

function RangeFigures({ total }: { total: Figures }): ReactNode {
  const t = useTranslations("job.range");
  const tRate = useTranslations("jobList.rate");
  const { count, rate, seconds } = useFigureFormats();
  const { periods, everStopped, successRate, ok, rated, duration } = total;
  const timed = t("runs", { count: duration.count });
  const figures = [
    [t("periods"), count(periods), t("everStopped", { count: everStopped })],
    [t("rate"), rate(successRate), tRate("counts", { ok, periods: rated })],
    [t("mean"), seconds(duration.meanSeconds), timed],
    [t("longest"), seconds(duration.longestSeconds), timed],
  ];
  return (
    <dl className="mt-3 grid grid-cols-2 gap-3 border-t border-line pt-3 sm:grid-cols-4">
      {figures.map(([label, value, note]) => (
        <div key={label}>
          <dt className="text-xs font-medium text-muted">{label}</dt>
          <dd>
            <span className="block text-xl font-semibold tabular-nums">{value}</span>{" "}
            <span className="text-xs text-muted">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

const COLUMNS = ["period", "state", "stages", "at", "duration"] as const;

function PeriodList({ periods }: { periods: PeriodRow[] }): ReactNode {
  const t = useTranslations("job.periods");
  const duration = useDuration();
  useRowKeys();
  return (
    <table className="data-table stacked xl:[&_:is(td,th):not(:first-child)]:px-2">
      <TableHead headings={COLUMNS.map((column) => t(column))} />
      <tbody>
        {periods.map((row) => (
          <tr key={row.period}>
            <td className="max-lg:w-full xl:min-w-52">
              <RowLink href={decisionPath(row.job, row.period)}>{row.period}</RowLink>
              <SpanLine span={row.span} />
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

/** The job in the range that the address names. */
export function PeriodHistory({ job, history }: { job: JobView; history: JobHistory }): ReactNode {
  const t = useTranslations("job");
  const [loading, startTransition] = useTransition();
  const [{ stopped }, setParams] = useQueryStates(historyParams, { shallow: false, startTransition });
  const { range, stats, periods, total, page, pageSize } = history;
  const isEmpty = stats.total.periods === 0 && total === 0;
  const first = (page - 1) * pageSize + 1;
  // The default preset is named too, because without it the range may reach back to the job's latest periods.
  const chooseRange = (params: RangeParams): void =>
    void setParams({ ...params, range: params.range ?? (params.from ? null : DEFAULT_PRESET), page: null });
  const ends = range.preset ? { range: range.preset } : { from: range.from, to: range.to };
  const toFigures = (
    <Link href={withQuery("/figures", { job: job.name, ...ends })} className="link text-sm">
      {t("range.more")}
    </Link>
  );
  const onlyStopped = (
    <CheckField
      label={t("periods.onlyStopped")}
      checked={stopped}
      onChange={(event) => setParams({ stopped: event.target.checked, page: null })}
    />
  );
  return (
    <div aria-busy={loading} className="space-y-3">
      {loading && <LoadingBar />}
      <Card title={t("range.title")} aside={toFigures}>
        <RangePicker range={range} onChange={chooseRange} />
        {isEmpty ? (
          <EmptyState icon={CalendarSearch} title={t("range.empty.title")}>
            {t("range.empty.body")}
          </EmptyState>
        ) : (
          <RangeFigures total={stats.total} />
        )}
      </Card>
      {!isEmpty && (
        <>
          <OutcomesChart stats={stats} unconfirmed={!job.confirmed} />
          <DurationChart stats={stats} />
          <Card flush title={t("periods.title")} aside={onlyStopped} className="overflow-hidden">
            <div className="space-y-3 px-4 pb-3">
              <p className="text-xs text-muted">{t("periods.explanation")}</p>
              <div className="flex flex-wrap items-center justify-between gap-2">
                <p role="status" className="text-sm">
                  {total > 0
                    ? t("periods.position", { first, last: first + periods.length - 1, total })
                    : t("periods.noneStopped")}
                </p>
                <Pager page={page} pageSize={pageSize} total={total} onPage={(next) => setParams({ page: next })} />
              </div>
              {total > 0 && <PeriodStrip label={t("periods.strip")} job={job} oldestFirst={periods.toReversed()} />}
            </div>
            {total > 0 && <PeriodList periods={periods} />}
          </Card>
        </>
      )}
    </div>
  );
}
