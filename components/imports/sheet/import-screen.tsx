"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { NeedsRole } from "@/components/shell/current-user";
import { CrontabLink, PingsLink } from "@/components/shell/import-links";
import { Badge, type Tone } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { Byline } from "@/components/ui/time";
import type { ImportView, RememberedMapping } from "@/lib/protocol/imports";
import type { Field } from "@/lib/protocol/sheet-layout";
import { ExportCard } from "./export-card";
import { ImportSteps } from "./import-steps";
import { RememberedMappings } from "./remembered-mappings";

const TONES: Record<ImportView["status"], Tone> = {
  storing: "tone-blue",
  finished: "tone-gray",
  cut_off: "tone-amber",
  finished_later: "tone-gray",
};

function CutOffNotices({ imports }: { imports: ImportView[] }): ReactNode {
  const t = useTranslations("importing.recent");
  // A sheet that has grown since is other bytes, but the same name.
  const redone = ({ id, name }: ImportView): boolean =>
    imports.some((other) => other.id > id && other.name === name && other.status === "finished");
  return imports
    .filter((item) => item.status === "cut_off" && !redone(item))
    .map(({ id, name, done, total }) => (
      <Notice key={id} tone="tone-amber" className="wrap-anywhere" title={t("cutOff", { name: name ?? t("unnamed") })}>
        {t("cutOffHint", { done, total })}
      </Notice>
    ));
}

function RecentImports({ imports }: { imports: ImportView[] }): ReactNode {
  const t = useTranslations("importing.recent");
  return (
    <Card title={t("title")}>
      {imports.length === 0 && <p className="text-sm text-muted">{t("none")}</p>}
      <ul className="divide-y divide-line text-sm">
        {imports.map(({ id, name, by, status, total, done, accepted, startedAt }) => (
          <li key={id} className="flex flex-wrap items-center gap-x-3 gap-y-1 py-2">
            <span className="font-medium wrap-anywhere">{name ?? t("unnamed")}</span>
            <Badge tone={TONES[status]}>{t(`status.${status}`)}</Badge>
            <span className="grow">
              {status === "finished" ? t("added", { accepted, total }) : t("stored", { done, total })}
            </span>
            <Byline name={by} at={startedAt} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

interface Props {
  imports: ImportView[];
  mappings: RememberedMapping[];
  fields: Field[];
}

export function ImportScreen({ imports, mappings, fields }: Props): ReactNode {
  const t = useTranslations("importing");
  return (
    <>
      <PageTitle>{t("title")}</PageTitle>
      <PageHeading title={t("title")} lead={t("lead")}>
        <CrontabLink />
        <PingsLink />
      </PageHeading>
      <NeedsRole role="responder">
        <CutOffNotices imports={imports} />
        <ImportSteps fields={fields} />
        <RecentImports imports={imports} />
        <RememberedMappings mappings={mappings} />
        <ExportCard />
      </NeedsRole>
    </>
  );
}
