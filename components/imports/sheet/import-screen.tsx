"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CrontabLink } from "@/components/shell/crontab-link";
import { NeedsRole } from "@/components/shell/needs-role";
import { PingsLink } from "@/components/shell/pings-link";
import { PageHeading } from "@/components/ui/page-heading";
import { PageTitle } from "@/components/ui/page-title";
import type { Field } from "@/lib/connectors/sheet/columns";
import type { ImportView } from "@/lib/protocol/imports";
import { ExportCard } from "./export-card";
import { ImportSteps } from "./import-steps";
import { CutOffNotices, RecentImports } from "./recent-imports";

export function ImportScreen({ imports, fields }: { imports: ImportView[]; fields: Field[] }): ReactNode {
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
        <ExportCard />
      </NeedsRole>
    </>
  );
}
