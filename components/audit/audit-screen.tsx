"use client";

import { clsx } from "clsx";
import { Download, ScrollText, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import { debounce, useQueryStates } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { NeedsRole } from "@/components/shell/needs-role";
import { useHasRole } from "@/components/shell/reader";
import { buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { CursorPager } from "@/components/ui/cursor-pager";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadingBar } from "@/components/ui/link";
import { PageHeading } from "@/components/ui/page-heading";
import { PageTitle } from "@/components/ui/page-title";
import { SearchBox } from "@/components/ui/search-box";
import type { AuditEntryView } from "@/lib/protocol/audit";
import type { Page } from "@/lib/protocol/periods";
import { AuditFilters } from "./audit-filters";
import { auditParams, givenParams } from "./audit-params";
import { AuditTable } from "./audit-table";

const WHILE_TYPING = { limitUrlUpdates: debounce(400) };
const FORMATS = ["csv", "jsonl"] as const;

interface Props {
  /** Null where the filter names no job that exists. */
  page: Page<AuditEntryView> | null;
  actors: { id: string; name: string }[];
}

/** It does not follow changes: rows that move under someone who is reading them help nobody. */
export function AuditScreen({ page, actors }: Props): ReactNode {
  const t = useTranslations("audit");
  const mayRead = useHasRole("lead");
  const [loading, startTransition] = useTransition();
  const [params, setParams] = useQueryStates(auditParams, { shallow: false, startTransition, history: "push" });
  const filter = givenParams({ ...params, cursor: null });
  const filtered = Object.keys(filter).length > 0;
  const empty = !page ? "noJob" : filtered || params.cursor ? "noMatch" : "none";

  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      {loading && <LoadingBar />}
      <PageHeading title={t("title")} lead={t("lead")}>
        {mayRead &&
          page &&
          FORMATS.map((format) => (
            <a
              key={format}
              href={withQuery("/api/v1/audit/export", { ...filter, format })}
              download
              className={buttonClass()}
            >
              <Download />
              {t(`export.${format}`)}
            </a>
          ))}
      </PageHeading>
      <NeedsRole role="lead">
        <div className="flex">
          <SearchBox
            label={t("search")}
            value={params.q ?? ""}
            onChange={(q) => setParams({ q: q || null, cursor: null }, { ...WHILE_TYPING, history: "replace" })}
          />
        </div>
        <AuditFilters
          params={params}
          actors={actors}
          onApply={(chosen) => setParams({ ...chosen, cursor: null })}
          onClear={filtered ? () => setParams(null) : undefined}
        />
        <div aria-busy={loading} className={clsx(PANEL, "overflow-hidden")}>
          {page?.items.length ? (
            <AuditTable entries={page.items} />
          ) : (
            <EmptyState icon={empty === "none" ? ScrollText : SearchX} title={t(`${empty}.title`)}>
              {t(`${empty}.body`)}
            </EmptyState>
          )}
        </div>
        <CursorPager
          cursor={params.cursor}
          nextCursor={page?.nextCursor ?? null}
          onCursor={(cursor) => setParams({ cursor }, { scroll: true })}
        />
      </NeedsRole>
    </>
  );
}
