import { ArchiveRestore } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";

export function ReturnedBadge(): ReactNode {
  const t = useTranslations("triage");
  return (
    <Badge tone="tone-amber" icon={ArchiveRestore}>
      {t("returned")}
    </Badge>
  );
}
