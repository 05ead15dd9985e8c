"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { NeedsRole } from "@/components/shell/needs-role";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { PageHeading } from "@/components/ui/page-heading";
import { PageTitle } from "@/components/ui/page-title";
import type { PingKeyView } from "@/lib/connectors/healthchecks/views";
import { ImportCard } from "./import-card";
import { KeyCard } from "./key-card";

/** `pingKey` is null for those who may not see it. */
export function PingsScreen({ pingKey }: { pingKey: PingKeyView | null }): ReactNode {
  const t = useTranslations("pings");
  return (
    <div className="max-w-4xl space-y-4">
      <PageTitle>{t("title")}</PageTitle>
      <PageHeading title={t("title")} lead={t("lead")} />
      {pingKey ? (
        <>
          <ImportCard />
          <KeyCard pingKey={pingKey} />
          <Card title={t("move.title")}>
            <p className="mb-3 text-sm text-muted">{t("move.body")}</p>
            <CodeBlock label={t("move.label")} text={pingKey.baseUrl} />
          </Card>
        </>
      ) : (
        <NeedsRole role="responder" />
      )}
    </div>
  );
}
