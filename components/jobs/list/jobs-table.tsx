import { ArchiveRestore, ArrowDown, ArrowUp, CalendarClock, ChevronsUpDown } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useFigureFormats } from "@/components/figures/formats";
import { PeriodStrip } from "@/components/jobs/period-strip";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { JobBadge } from "@/components/periods/badges";
import { Badge } from "@/components/ui/badge";
import { RowLink, useRowKeys } from "@/components/ui/table";
import { JOB_SORTS, RATE_DAYS, type JobListRow } from "@/lib/protocol/job-list";
import { jobPath } from "@/lib/protocol/links";
import type { JobsFilterControl } from "./filter-bar";
import type { Selection } from "./use-selection";

const COLUMNS = ["job", "status", "tags", "owner", "recent", "rate"] as const;

function ColumnHeader({ column, filter }: { column: (typeof COLUMNS)[number]; filter: JobsFilterControl }): ReactNode {
  const t = useTranslations("jobList.column");
  const heading = t(column, { days: RATE_DAYS });
  const sort = JOB_SORTS.find((each) => each === column);
  if (!sort) return <th scope="col">{heading}</th>;
  const direction = filter.sort !== sort ? undefined : filter.desc ? "descending" : "ascending";
  const Icon = direction ? { ascending: ArrowUp, descending: ArrowDown }[direction] : ChevronsUpDown;
  return (
    <th scope="col" aria-sort={direction}>
      <button
        type="button"
        className="flex min-h-6 items-center gap-1 hover:text-ink"
        onClick={() => filter.change({ sort, desc: direction === "ascending" })}
      >
        {heading}
        <Icon className="size-3" />
      </button>
    </th>
  );
}

function Status({ job }: { job: JobListRow }): ReactNode {
  const t = useTranslations("jobList.mark");
  if (job.archived) return <Badge>{t("archived")}</Badge>;
  return (
    <span className="flex flex-wrap gap-1">
      <JobBadge paused={job.paused} confirmed={job.confirmed} latest={job.latest} />
      {job.openStops > 0 && <Badge tone="tone-red">{t("openStops", { count: job.openStops })}</Badge>}
      {job.waiting > 0 && <Badge hollow>{t("waiting", { count: job.waiting })}</Badge>}
      {job.returned && (
        <Badge tone="tone-amber" icon={ArchiveRestore}>
          {t("returned")}
        </Badge>
      )}
      {/* The badge of an unconfirmed success says so itself. */}
      {!job.confirmed && (job.paused || job.latest?.state !== "ok") && <Badge hollow>{t("unconfirmed")}</Badge>}
      {job.hasPendingChange && <Badge tone="tone-amber">{t("pendingChange")}</Badge>}
      {job.hasPlannedPause && <Badge icon={CalendarClock}>{t("plannedPause")}</Badge>}
    </span>
  );
}

function SuccessRate({ success }: Pick<JobListRow, "success">): ReactNode {
  const t = useTranslations("jobList.rate");
  const { rate } = useFigureFormats();
  if (!success) return <span className="text-xs text-muted">{t("none")}</span>;
  return (
    <>
      <span className="font-medium tabular-nums">{rate(success.rate)}</span>{" "}
      <span className="text-xs whitespace-nowrap text-muted lg:block">{t("counts", success)}</span>
    </>
  );
}

interface Props {
  rows: JobListRow[];
  filter: JobsFilterControl;
  /** Null for those who may not change jobs. */
  selection: Selection | null;
}

function JobRow({ job, filter, selection }: Omit<Props, "rows"> & { job: JobListRow }): ReactNode {
  const t = useTranslations("jobList");
  return (
    <tr className={selection ? "has-checked:bg-action/8 max-lg:pl-11!" : undefined}>
      {selection && (
        <td className="w-11 p-0! max-lg:absolute max-lg:inset-y-0 max-lg:left-0 lg:relative">
          {/* It fills its cell, so that a near miss does not open the job. */}
          <label className="absolute inset-0 z-10 flex pl-4 max-lg:pt-3.5 lg:items-center">
            <input
              type="checkbox"
              aria-label={t("select.one", { job: job.name })}
              className="size-4 accent-action"
              checked={selection.has(job)}
              onChange={({ nativeEvent }) =>
                selection.toggle(job, nativeEvent instanceof MouseEvent && nativeEvent.shiftKey)
              }
            />
          </label>
        </td>
      )}
      <td className="w-full lg:w-[23%] lg:min-w-32">
        <span className="text-base">
          <RowLink href={jobPath(job.name)}>{job.name}</RowLink>
        </span>
        {job.formerNames.length > 0 && (
          <p className="text-xs wrap-anywhere text-muted">{t("formerly", { names: job.formerNames.join(", ") })}</p>
        )}
        <p className="text-xs text-muted">
          <ScheduleWords schedule={job.schedule} />
        </p>
      </td>
      <td className="max-lg:w-full">
        <Status job={job} />
      </td>
      <td className="xl:w-40">
        {job.tags.length > 0 && (
          <span className="flex flex-wrap gap-1">
            {job.tags.map((tag, index) => (
              <button
                key={index}
                type="button"
                aria-label={t("filter.byTag", { tag })}
                title={tag}
                className="relative min-h-6 max-w-36 min-w-6 truncate rounded-full border border-line bg-surface px-2 text-xs hover:border-edge"
                onClick={() => filter.change({ tag })}
              >
                {tag}
              </button>
            ))}
          </span>
        )}
      </td>
      <td className="wrap-anywhere text-muted lg:min-w-20 xl:min-w-28">{job.owner}</td>
      <td className="max-lg:w-full">
        {job.recent.length > 0 && (
          <PeriodStrip small label={t("recentOf", { job: job.name })} job={job} oldestFirst={job.recent} />
        )}
      </td>
      <td>
        <SuccessRate success={job.success} />
      </td>
    </tr>
  );
}

export function JobsTable({ rows, filter, selection }: Props): ReactNode {
  const t = useTranslations("jobList");
  useRowKeys();
  return (
    <table
      aria-label={t("title")}
      className="data-table stacked **:scroll-mt-36 lg:[&_:is(td,th):not(:first-child)]:px-2"
    >
      <thead>
        <tr>
          {selection && (
            <th scope="col">
              <span className="sr-only">{t("select.column")}</span>
            </th>
          )}
          {COLUMNS.map((column) => (
            <ColumnHeader key={column} column={column} filter={filter} />
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((job) => (
          <JobRow key={job.name} job={job} filter={filter} selection={selection} />
        ))}
      </tbody>
    </table>
  );
}
