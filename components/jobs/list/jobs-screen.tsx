"use client";

import { clsx } from "clsx";
import { Cable, CalendarDays, Plug, Plus, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import { debounce, useQueryStates } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { JobBadge } from "@/components/periods/badges";
import { useHasRole } from "@/components/shell/current-user";
import { LiveRefresh } from "@/components/shell/live";
import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link, LoadingBar } from "@/components/ui/link";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { Pager } from "@/components/ui/pagers";
import { SearchBox } from "@/components/ui/search-box";
import { RowLink, useRowKeys, TableHead } from "@/components/ui/table";
import type { JobListRow } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import { jobsFilter } from "./jobs-filter";

const COLUMNS = ["job", "schedule", "latest", "attention"] as const;

function JobsTable({ rows }: { rows: JobListRow[] }): ReactNode {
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

const WHILE_TYPING = { limitUrlUpdates: debounce(250) };

export function JobsScreen({
  rows,
  total,
  pageSize,
}: {
  rows: JobListRow[];
  total: number;
  pageSize: number;
}): ReactNode {
  const tSources = useTranslations("sources");
  const t = useTranslations("job.list");
  const canConnect = useHasRole("responder");
  const [loading, startTransition] = useTransition();
  const [filter, setFilter] = useQueryStates(jobsFilter, { shallow: false, startTransition });
  const empty = filter.q || total > 0 ? "noMatch" : "none";
  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      <LiveRefresh />
      {loading && <LoadingBar />}
      <PageHeading title={t("title")} lead={t("count", { count: total })}>
        <Link href="/settings/sources" className={buttonClass()}>
          <Cable />
          {tSources("list")}
        </Link>
        <Link href="/settings/calendars" className={buttonClass()}>
          <CalendarDays />
          {t("calendars")}
        </Link>
        {canConnect && (
          <Link href="/connect" className={buttonClass({ variant: "primary" })}>
            <Plus />
            {t("connect")}
          </Link>
        )}
      </PageHeading>
      <SearchBox label={t("search")} value={filter.q} onChange={(q) => setFilter({ q, page: null }, WHILE_TYPING)} />
      <div aria-busy={loading} className={clsx(PANEL, "overflow-hidden")}>
        {rows.length > 0 ? (
          <JobsTable rows={rows} />
        ) : (
          <EmptyState icon={empty === "none" ? Plug : SearchX} title={t(`${empty}.title`)}>
            {t(`${empty}.body`)}
          </EmptyState>
        )}
      </div>
      <Pager page={filter.page} pageSize={pageSize} total={total} onPage={(page) => setFilter({ page })} />
    </>
  );
}
