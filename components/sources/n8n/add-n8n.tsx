import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/current-user";
import { Card } from "@/components/ui/card";
import { ConnectionDialog } from "./connection-dialog";

export function AddN8n(): ReactNode {
  const t = useTranslations("n8n.add");
  return (
    <Card title={t("title")}>
      <div className="space-y-3 text-sm">
        <p>{t("lead")}</p>
        {useHasRole("admin") ? <ConnectionDialog /> : <p className="text-muted">{t("forAdmins")}</p>}
      </div>
    </Card>
  );
}
