import { Unplug } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useConnectors } from "@/components/shell/connectors";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Ago } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import type { SourceView } from "@/lib/protocol/sources";

export function LastSync({ source: { syncedAt } }: { source: SourceView }): ReactNode {
  const t = useTranslations("sources");
  return syncedAt ? t.rich("lastSync", { ago: () => <Ago at={syncedAt} /> }) : t("neverSynced");
}

/** What is wrong with it, and its own words for that. */
export function SourceTrouble({ source: { status, trouble, fault, statement } }: { source: SourceView }): ReactNode {
  const t = useTranslations("sources.trouble");
  const word = useStatement();
  if (status === "ok") return null;
  return (
    <>
      <p>{t(trouble ?? "unheard")}</p>
      {fault && <p className="font-medium">{word(statement ?? fault)}</p>}
    </>
  );
}

/** Where a job's runs come from: one quiet line while that is well, and a warning when it is not. */
export function SourceNotice({ source }: { source: SourceView }): ReactNode {
  const t = useTranslations("sources");
  const { name, kind, status, trouble } = source;
  const title = useConnectors()(kind)?.title ?? kind;
  if (status === "ok") {
    return (
      <p className="flex flex-wrap gap-x-2 text-sm text-muted">
        <span className="min-w-0">{t(name === title ? "readFromKind" : "readFrom", { name, kind: title })}</span>
        <Link href="/settings/sources" className="link underline">
          <LastSync source={source} />
        </Link>
      </p>
    );
  }
  return (
    <Notice
      tone={trouble ? "tone-red" : "tone-gray"}
      icon={Unplug}
      title={t(trouble ? "notice.title" : "notice.unheard", { name })}
      actions={
        <Link href="/settings/sources" className={buttonClass({ size: "small" })}>
          {t("see")}
        </Link>
      }
    >
      <SourceTrouble source={source} />
      {trouble !== "reported" && <p>{t("notice.down")}</p>}
      <p className="text-xs text-muted">
        <LastSync source={source} />
      </p>
    </Notice>
  );
}
