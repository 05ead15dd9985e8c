"use client";

import { clsx } from "clsx";
import { Download, ScrollText, SearchX } from "lucide-react";
import { useTranslations } from "next-intl";
import { debounce, useQueryStates } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { NeedsRole, useHasRole } from "@/components/shell/current-user";
import { Button, buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { SelectField, TextField, type Option } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { LoadingBar } from "@/components/ui/link";
import { fromLocalInput, toLocalInput } from "@/components/ui/local-time";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { CursorPager } from "@/components/ui/pagers";
import { usePreferences } from "@/components/ui/preferences-context";
import { SearchBox } from "@/components/ui/search-box";
import { AUDIT_ACTIONS, type AuditEntryView } from "@/lib/protocol/audit";
import type { Page } from "@/lib/protocol/periods";
import { auditParams, givenParams, type AuditParams } from "./audit-params";
import { AuditTable } from "./audit-table";

interface AuditFiltersProps {
  params: AuditParams;
  actors: { id: string; name: string }[];
  onApply: (chosen: Omit<AuditParams, "q" | "cursor">) => void;
  onClear?: () => void;
}

function chosenIn({
  actor,
  action,
  job,
  period,
  from = "",
  to = "",
}: FormValues): Parameters<AuditFiltersProps["onApply"]>[0] {
  return {
    actor: actor ?? null,
    action: AUDIT_ACTIONS.find((known) => known === action) ?? null,
    job: job ?? null,
    period: period ?? null,
    from: fromLocalInput(from) ?? null,
    to: fromLocalInput(to) ?? null,
  };
}

/** An action's words follow a name: "handed off", "が引き継ぎました". */
function standingAlone(words: string): string {
  return words.replace(/^が/, "").replace(/^./, (first) => first.toUpperCase());
}

function AuditFilters({ params, actors, onApply, onClear }: AuditFiltersProps): ReactNode {
  const t = useTranslations("audit.filter");
  const actionWords = useTranslations("history.action");
  const { ownZone } = usePreferences();
  const { actor, action, job, period, from, to } = params;
  const local = (at: string | null): string => (at ? toLocalInput(at, ownZone) : "");
  // An address may name a token, which is not among the people.
  const unlisted: Option[] = actor && !actors.some(({ id }) => id === actor) ? [[actor, actor]] : [];
  const people: Option[] = [["", t("anyone")], ...actors.map(({ id, name }): Option => [id, name]), ...unlisted];
  const actions: Option[] = [
    ["", t("anyAction")],
    ...AUDIT_ACTIONS.map((code): Option => [code, standingAlone(actionWords(code))]),
  ];

  return (
    <Form aria-label={t("title")} className="space-y-3" onSubmit={(values) => onApply(chosenIn(values))}>
      {/* The key fills the fields afresh when the address changes, as after Back or Clear. */}
      <div
        key={JSON.stringify([actor, action, job, period, from, to, ownZone])}
        className="grid grid-cols-2 gap-3 md:grid-cols-3 xl:grid-cols-[repeat(4,minmax(0,1fr))_auto_auto]"
      >
        <SelectField label={t("actor")} name="actor" defaultValue={actor ?? ""} options={people} />
        <SelectField label={t("action")} name="action" defaultValue={action ?? ""} options={actions} />
        <TextField label={t("job")} name="job" defaultValue={job ?? ""} maxLength={200} />
        <TextField label={t("period")} name="period" defaultValue={period ?? ""} maxLength={200} />
        <TextField
          label={t("from")}
          name="from"
          type="datetime-local"
          defaultValue={local(from)}
          className="max-sm:col-span-2"
        />
        <TextField
          label={t("to")}
          name="to"
          type="datetime-local"
          defaultValue={local(to)}
          className="max-sm:col-span-2"
        />
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" variant="primary">
          {t("apply")}
        </Button>
        {onClear && <Button onClick={onClear}>{t("clear")}</Button>}
        <span className="ml-auto text-xs text-muted">{t("zone", { zone: ownZone })}</span>
      </div>
    </Form>
  );
}

const WHILE_TYPING = { limitUrlUpdates: debounce(400) };
const FORMATS = ["csv", "jsonl"] as const;

interface AuditScreenProps {
  /** Null where the filter names no job that exists. */
  page: Page<AuditEntryView> | null;
  actors: { id: string; name: string }[];
}

/** It does not follow changes: rows that move under someone who is reading them help nobody. */
export function AuditScreen({ page, actors }: AuditScreenProps): ReactNode {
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
