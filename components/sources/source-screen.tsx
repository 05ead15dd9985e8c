"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { StatusBadge } from "@/components/health/part-row";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { useHasRole } from "@/components/shell/current-user";
import { LiveRefresh } from "@/components/shell/live";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import type { PolledSourceView, SourceForm } from "@/lib/protocol/sources";
import { ConnectionDialog } from "./connection-dialog";
import { SourceJobs } from "./source-jobs";
import { SOURCE_PARTS } from "./source-parts";
import { LastSync, SourceTrouble } from "./source-state";

export function SourceScreen({ source, form }: { source: PolledSourceView; form: SourceForm }): ReactNode {
  const t = useTranslations("sources");
  const [mayRead, mayEdit] = [useHasRole("responder"), useHasRole("admin")];
  const { id, kind, name, status } = source;
  const Details = SOURCE_PARTS[kind]?.Details ?? SourceJobs;
  return (
    <SettingsFrame tab="sources" role="viewer">
      <LiveRefresh />
      <Card title={name} aside={mayEdit && <ConnectionDialog {...{ kind, form, source }} />}>
        <div className="flex flex-wrap items-center gap-3 text-sm">
          <StatusBadge status={status} />
          <span className="grow text-muted">
            <LastSync source={source} />
          </span>
          {mayRead && (
            <ActionButton size="small" action={() => callApi("POST", `/${kind}/${id}/sync`, {})}>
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
      <Details source={source} />
    </SettingsFrame>
  );
}
