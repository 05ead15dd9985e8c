"use client";

import { clsx } from "clsx";
import { Cable, CalendarDays, Plug, Plus, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/current-user";
import { LiveRefresh } from "@/components/shell/live";
import { Button, buttonClass } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link, LoadingBar } from "@/components/ui/link";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { Pager } from "@/components/ui/pagers";
import { PAGE_SIZES, type JobList } from "@/lib/protocol/job-list";
import { FilterBar, Picker, useJobsFilter, type JobsFilterControl } from "./filter-bar";
import { jobsFilter } from "./jobs-filter";
import { JobsTable } from "./jobs-table";
import { SelectionBar } from "./selection-bar";
import { useSelection } from "./use-selection";

const COUNTED = ["stopped", "waiting", "returned", "unconfirmed", "pendingChange"] as const;

interface Props {
  list: JobList;
  filter: JobsFilterControl;
}

function Counts({ list: { total, counts }, filter }: Props): ReactNode {
  const t = useTranslations("jobList");
  return (
    <p className="flex flex-wrap items-center gap-x-3">
      <span role="status">{t(filter.status === "archived" ? "countArchived" : "count", { count: total })}</span>
      {COUNTED.filter((status) => !filter.status && counts[status]).map((status) => (
        <button key={status} type="button" className="link min-h-6 text-sm" onClick={() => filter.change({ status })}>
          {t(`needing.${status}`, { count: counts[status] ?? 0 })}
        </button>
      ))}
    </p>
  );
}

function NoJobs({ list: { counts }, filter }: Props): ReactNode {
  const t = useTranslations("jobList");
  const archived = counts.archived ?? 0;
  const why = filter.isNarrowed || archived > 0 ? "noMatch" : "none";
  return (
    <EmptyState icon={why === "none" ? Plug : SearchX} title={t(`${why}.title`)}>
      {archived > 0 ? (
        <Button onClick={() => filter.change({ status: "archived" })}>{t("showArchived", { count: archived })}</Button>
      ) : (
        t(`${why}.body`)
      )}
    </EmptyState>
  );
}

function SetUpLinks({ className }: { className: string }): ReactNode {
  const t = useTranslations();
  const canAct = useHasRole("responder");
  return (
    <div className={clsx("flex flex-wrap gap-2", className)}>
      <Link href="/settings/sources" className={buttonClass()}>
        <Cable />
        {t("sources.list")}
      </Link>
      <Link href="/settings/calendars" className={buttonClass()}>
        <CalendarDays />
        {t("jobList.calendars")}
      </Link>
      {canAct && (
        <Link href="/connect" className={buttonClass({ variant: "primary" })}>
          <Plus />
          {t("jobList.connect")}
        </Link>
      )}
    </div>
  );
}

export function JobsScreen({ list }: { list: JobList }): ReactNode {
  const t = useTranslations("jobList");
  const canAct = useHasRole("responder");
  const filter = useJobsFilter();
  const { rows, total, page, pageSize } = list;
  const selection = useSelection(rows);
  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      <LiveRefresh />
      {filter.loading && <LoadingBar />}
      <PageHeading title={t("title")} lead={<Counts list={list} filter={filter} />}>
        <SetUpLinks className="max-sm:hidden" />
      </PageHeading>
      <FilterBar list={list} filter={filter} />
      {canAct && <SelectionBar list={list} selection={selection} loading={filter.loading} />}
      <div aria-busy={filter.loading} className={clsx(PANEL, "isolate overflow-x-auto")}>
        {rows.length > 0 ? (
          <JobsTable rows={rows} filter={filter} selection={canAct ? selection : null} />
        ) : (
          <NoJobs list={list} filter={filter} />
        )}
      </div>
      {total > PAGE_SIZES[0] && (
        <div className="flex flex-wrap items-center justify-between gap-2">
          <Picker
            label={t("pageSize.label")}
            value={String(filter.size)}
            className="w-auto"
            options={PAGE_SIZES.map((size) => [String(size), t("pageSize.option", { size })])}
            onChange={(size) => filter.change({ size: jobsFilter.size.parse(size) })}
          />
          <Pager page={page} pageSize={pageSize} total={total} onPage={(next) => filter.change({ page: next })} />
        </div>
      )}
      {/* On a phone the jobs come first. */}
      <SetUpLinks className="sm:hidden" />
      {rows.length > 0 && <p className="max-w-3xl text-xs text-muted">{t("explanation")}</p>}
    </>
  );
}
