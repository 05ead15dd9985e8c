import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StatusBadge } from "@/components/health/part-row";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { FormDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { SOURCES } from "@/lib/connectors/registry";
import { jobPath } from "@/lib/protocol/links";
import type { SourceListRow } from "@/lib/protocol/sources";
import { SOURCE_PARTS } from "./source-parts";
import { LastSync, SourceTrouble } from "./source-state";

function AdminActions({ source }: { source: SourceListRow }): ReactNode {
  const t = useTranslations("sources.remove");
  const { id, name, kind } = source;
  const { Actions } = SOURCE_PARTS[kind];
  return (
    <div className="flex flex-wrap gap-2">
      {Actions && <Actions source={source} />}
      <FormDialog
        danger
        trigger={
          <Button size="small" aria-label={t("label", { name })}>
            {t("button")}
          </Button>
        }
        title={t("title", { name })}
        description={t("body", { kind: SOURCES[kind].title })}
        submitLabel={t("button")}
        onSubmit={() => callApi("DELETE", `/sources/${id}`)}
      />
    </div>
  );
}

export function SourceCard({ source }: { source: SourceListRow }): ReactNode {
  const t = useTranslations("sources");
  const isAdmin = useHasRole("admin");
  const { name, kind, status, jobs, jobCount } = source;
  return (
    <Card title={name} aside={isAdmin && <AdminActions source={source} />}>
      <div className="space-y-3 text-sm">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-muted">
          <StatusBadge status={status} />
          <span>{SOURCES[kind].title}</span>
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
