import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Ago } from "@/components/ui/time";
import type { SourceView } from "@/lib/protocol/sources";

export function LastSync({ source: { syncedAt } }: { source: SourceView }): ReactNode {
  const t = useTranslations("sources");
  return syncedAt ? t.rich("lastSync", { ago: () => <Ago at={syncedAt} /> }) : t("neverSynced");
}

/** What is wrong with it, and its own words for that. */
export function SourceTrouble({ source: { status, trouble, fault } }: { source: SourceView }): ReactNode {
  const t = useTranslations("sources.trouble");
  if (status === "ok") return null;
  return (
    <>
      <p>{t(trouble ?? "unheard")}</p>
      {fault && <p className="font-mono text-xs">{fault}</p>}
    </>
  );
}
