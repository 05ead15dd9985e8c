"use client";

import { clsx } from "clsx";
import { Cable, CalendarDays, Plug, Plus, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import { debounce, useQueryStates } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { LiveRefresh } from "@/components/shell/live-refresh";
import { useHasRole } from "@/components/shell/reader";
import { buttonClass } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link, LoadingBar } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";
import { PageTitle } from "@/components/ui/page-title";
import { Pager } from "@/components/ui/pager";
import { SearchBox } from "@/components/ui/search-box";
import type { JobListRow } from "@/lib/protocol/jobs";
import { jobsFilter } from "./jobs-filter";
import { JobsTable } from "./jobs-table";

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
