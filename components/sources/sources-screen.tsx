"use client";

import { Cable } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StatusBadge } from "@/components/health/part-row";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { useConnectors } from "@/components/shell/connectors";
import { useHasRole } from "@/components/shell/current-user";
import { CrontabLink, PingsLink } from "@/components/shell/import-links";
import { LiveRefresh } from "@/components/shell/live";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card, PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { FormDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { jobPath } from "@/lib/protocol/links";
import { sourcePath, type SourceForm, type SourceListRow } from "@/lib/protocol/sources";
import { ConnectionDialog } from "./connection-dialog";
import { SOURCE_PARTS } from "./source-parts";
import { LastSync, SourceTrouble } from "./source-state";

interface CardProps {
  source: SourceListRow;
  /** Where it is polled. */
  form: SourceForm | undefined;
}

function AdminActions({ source, form, title }: CardProps & { title: string }): ReactNode {
  const t = useTranslations("sources.remove");
  const locale = useLocale();
  const { id, name } = source;
  return (
    <div className="flex flex-wrap gap-2">
      {form && (
        <Link href={sourcePath(source)} className={buttonClass({ size: "small" })}>
          {form.page[locale]}
        </Link>
      )}
      <FormDialog
        danger
        trigger={
          <Button size="small" aria-label={t("label", { name })}>
            {t("button")}
          </Button>
        }
        title={t("title", { name })}
        description={t("body", { kind: title })}
        submitLabel={t("button")}
        onSubmit={() => callApi("DELETE", `/sources/${id}`)}
      >
        {!form && <Notice>{t("stopCommand")}</Notice>}
      </FormDialog>
    </div>
  );
}

function SourceCard({ source, form }: CardProps): ReactNode {
  const t = useTranslations("sources");
  const isAdmin = useHasRole("admin");
  const { name, kind, status, jobs, jobCount } = source;
  const title = useConnectors()(kind)?.title ?? kind;
  return (
    <Card title={name} aside={isAdmin && <AdminActions {...{ source, form, title }} />}>
      <div className="space-y-3 text-sm">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted">
          <StatusBadge status={status} />
          {title !== name && <span>{title}</span>}
          <span>
            <LastSync source={source} />
          </span>
        </div>
        {status !== "ok" && (
          <Notice tone={status === "error" ? "tone-red" : "tone-gray"}>
            <SourceTrouble source={source} />
          </Notice>
        )}
        <div className="flex flex-wrap gap-x-4 gap-y-1.5">
          <span className="text-muted">{t("jobs", { count: jobCount })}</span>
          {jobs.map((job) => (
            <Link key={job} href={jobPath(job)} className="link min-w-0 underline">
              {job}
            </Link>
          ))}
          {jobCount > jobs.length && (
            <span className="text-muted">{t("moreJobs", { count: jobCount - jobs.length })}</span>
          )}
        </div>
      </div>
    </Card>
  );
}

function AddCard({ kind, form }: { kind: string; form: SourceForm }): ReactNode {
  const t = useTranslations("sources.add");
  const locale = useLocale();
  const isAdmin = useHasRole("admin");
  return (
    <Card title={form.add[locale]}>
      <div className="space-y-3 text-sm">
        <p>{form.lead[locale]}</p>
        {isAdmin ? <ConnectionDialog kind={kind} form={form} /> : <p className="text-muted">{t("forAdmins")}</p>}
      </div>
    </Card>
  );
}

interface Props {
  sources: SourceListRow[];
  forms: Record<string, SourceForm>;
  publicUrl: string | null;
}

export function SourcesScreen({ sources, forms, publicUrl }: Props): ReactNode {
  const t = useTranslations("sources");
  const importing = useTranslations("importing");
  const canImport = useHasRole("responder");
  return (
    <SettingsFrame tab="sources" role="viewer" lead={t("lead")}>
      <LiveRefresh />
      {sources.map((source) => (
        <SourceCard key={source.id} source={source} form={forms[source.kind]} />
      ))}
      {sources.length === 0 && (
        <div className={PANEL}>
          <EmptyState icon={Cable} title={t("empty.title")}>
            {t("empty.body")}
          </EmptyState>
        </div>
      )}
      <div className="grid grid-cols-1 gap-4 md:grid-cols-2">
        {Object.entries(forms).map(([kind, form]) => (
          <AddCard key={kind} kind={kind} form={form} />
        ))}
      </div>
      {Object.entries(SOURCE_PARTS).map(([kind, { Add }]) => Add && <Add key={kind} publicUrl={publicUrl} />)}
      {canImport && (
        <Card title={t("otherWays")}>
          <div className="flex flex-wrap gap-2">
            <Link href="/import" className={buttonClass()}>
              {importing("title")}
            </Link>
            <CrontabLink />
            <PingsLink />
          </div>
        </Card>
      )}
    </SettingsFrame>
  );
}
