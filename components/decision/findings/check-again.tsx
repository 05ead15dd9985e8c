import { RefreshCw } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/reader";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";

export function CheckAgain(): ReactNode {
  const t = useTranslations("probes");
  const { job, period } = useDecisionPage().decision;
  if (!useHasRole("responder")) return null;
  return (
    <ActionButton size="small" action={() => callApi("POST", "/probe-requests", { job, period })}>
      <RefreshCw className="size-3.5" />
      {t("checkAgain")}
    </ActionButton>
  );
}
