import { Forward } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import { useDecisionPage } from "@/components/decision/decision-context";
import { useReader } from "@/components/shell/reader";
import { Byline } from "@/components/time/time";
import { ActionButton } from "@/components/ui/action-button";
import { LinkedText } from "@/components/ui/linked-text";
import { Notice } from "@/components/ui/notice";
import { isStopped } from "@/lib/decision/types";

export function HandoffNotice(): ReactNode {
  const t = useTranslations("ways.handoff");
  const reader = useReader();
  const { handoffs, state } = useDecisionPage().decision;
  const handoff = handoffs.findLast(({ status }) => status !== "withdrawn");
  if (!handoff || !isStopped(state)) return null;

  const { id, status, from, to, condition, createdAt } = handoff;
  const open = status === "open" && reader.roles.includes("responder");
  const actions = (
    <>
      {open && to.id === reader.id && (
        <ActionButton variant="primary" action={() => callApi("POST", `/handoffs/${id}/accept`, {})}>
          {t("accept")}
        </ActionButton>
      )}
      {open && (from.id === reader.id || reader.roles.includes("lead")) && (
        <ActionButton action={() => callApi("POST", `/handoffs/${id}/withdraw`, {})}>{t("withdraw")}</ActionButton>
      )}
    </>
  );
  return (
    <Notice
      role="status"
      tone="tone-blue"
      icon={Forward}
      title={t(status === "open" ? "waiting" : "accepted", { name: to.name })}
      actions={actions}
    >
      <p>
        <LinkedText text={condition} />
      </p>
      <Byline name={from.name} at={createdAt} />
    </Notice>
  );
}
