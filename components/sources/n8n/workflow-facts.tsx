import { useTranslations } from "next-intl";
import type { ComponentProps, ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import { NodesDialog } from "./nodes-dialog";

/** What kind of resume a workflow allows, and the way to confirm its nodes. */
export function WorkflowFacts(props: ComponentProps<typeof NodesDialog>): ReactNode {
  const t = useTranslations("n8n");
  const { line, confirmed, active, noSchedule } = props.workflow;
  const shape = !line ? "branches" : confirmed ? "confirmed" : "unconfirmed";
  return (
    <div className="space-y-2 text-sm">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Badge tone={shape === "unconfirmed" ? "tone-amber" : "tone-gray"}>{t(`shape.${shape}`)}</Badge>
        <NodesDialog {...props} />
      </div>
      <p className="text-muted">{t(`about.${shape}`)}</p>
      {!active && noSchedule !== "no_trigger" && <Notice tone="tone-amber">{t("inactive")}</Notice>}
    </div>
  );
}
