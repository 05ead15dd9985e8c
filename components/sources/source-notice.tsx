import { Unplug } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { SOURCES } from "@/lib/connectors/registry";
import type { SourceView } from "@/lib/protocol/sources";
import { LastSync, SourceTrouble } from "./source-state";

/** Where a job's runs come from: one quiet line while that is well, and a warning when it is not. */
export function SourceNotice({ source }: { source: SourceView }): ReactNode {
  const t = useTranslations("sources");
  const { name, kind, status, trouble } = source;
  if (status === "ok") {
    return (
      <p className="flex flex-wrap gap-x-2 text-sm text-muted">
        <span className="min-w-0">{t("readFrom", { name, kind: SOURCES[kind].title })}</span>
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
