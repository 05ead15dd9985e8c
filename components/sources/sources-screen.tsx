"use client";

import { Cable } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { useHasRole } from "@/components/shell/current-user";
import { CrontabLink, PingsLink } from "@/components/shell/import-links";
import { LiveRefresh } from "@/components/shell/live";
import { buttonClass } from "@/components/ui/button";
import { Card, PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import type { SourceListRow } from "@/lib/protocol/sources";
import { SourceCard } from "./source-card";
import { SOURCE_PARTS } from "./source-parts";

export function SourcesScreen({
  sources,
  publicUrl,
}: {
  sources: SourceListRow[];
  publicUrl: string | null;
}): ReactNode {
  const t = useTranslations("sources");
  const importing = useTranslations("importing");
  const canImport = useHasRole("responder");
  return (
    <SettingsFrame tab="sources" role="viewer" lead={t("lead")}>
      <LiveRefresh />
      {sources.map((source) => (
        <SourceCard key={source.id} source={source} />
      ))}
      {sources.length === 0 && (
        <div className={PANEL}>
          <EmptyState icon={Cable} title={t("empty.title")}>
            {t("empty.body")}
          </EmptyState>
        </div>
      )}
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
