import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import type { SourceView } from "@/lib/protocol/sources";

export function WorkflowsLink({ source }: { source: SourceView }): ReactNode {
  const t = useTranslations("n8n");
  return (
    <Link href={`/settings/sources/n8n/${source.id}`} className={buttonClass({ size: "small" })}>
      {t("workflows")}
    </Link>
  );
}
