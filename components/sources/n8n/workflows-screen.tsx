"use client";

import { Workflow } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StatusBadge } from "@/components/health/part-row";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { useHasRole } from "@/components/shell/current-user";
import { LiveRefresh } from "@/components/shell/live";
import { LastSync, SourceTrouble } from "@/components/sources/source-state";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { N8nView } from "@/lib/connectors/n8n/views";
import { jobPath } from "@/lib/protocol/links";
import { ConnectionDialog } from "./connection-dialog";
import { WorkflowFacts } from "./workflow-facts";

export function WorkflowsScreen({ source }: { source: N8nView }): ReactNode {
  const t = useTranslations("n8n");
  const [mayRead, mayEdit] = [useHasRole("responder"), useHasRole("admin")];
  const { id, name, status, workflows } = source;
  return (
    <SettingsFrame tab="sources" role="viewer">
      <LiveRefresh />
      <Card title={name} aside={mayEdit && <ConnectionDialog source={source} />}>
        <div className="flex flex-wrap items-center gap-3 text-sm">
          <StatusBadge status={status} />
          <span className="grow text-muted">
            <LastSync source={source} />
          </span>
          {mayRead && (
            <ActionButton size="small" action={() => callApi("POST", `/n8n/${id}/sync`, {})}>
              {t("readNow")}
            </ActionButton>
          )}
          {status !== "ok" && (
            <Notice tone={status === "error" ? "tone-red" : "tone-gray"} className="w-full">
              <SourceTrouble source={source} />
            </Notice>
          )}
        </div>
      </Card>
      <Card flush title={t("workflows")}>
        {workflows.length === 0 && (
          <EmptyState icon={Workflow} title={t("empty.title")}>
            {t("empty.body")}
          </EmptyState>
        )}
        <ul>
          {workflows.map(({ job, stages, ...workflow }) => (
            <li key={job} className="space-y-2 border-t border-line px-4 py-3">
              <Link href={jobPath(job)} className="link font-medium underline">
                {job}
              </Link>
              <WorkflowFacts {...{ job, stages, workflow }} />
              {workflow.noSchedule && <p className="text-sm text-muted">{t(`noSchedule.${workflow.noSchedule}`)}</p>}
            </li>
          ))}
        </ul>
      </Card>
    </SettingsFrame>
  );
}
