import { Undo2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole, useReader } from "@/components/shell/reader";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextArea } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { awaitsSignOff, type HandoffView } from "@/lib/protocol/handoffs";
import { SignOffDialog } from "./sign-off-dialog";

function SendBackDialog({ handoff: { id, from } }: { handoff: HandoffView }): ReactNode {
  const t = useTranslations("handoffs.sendBack");
  return (
    <FormDialog
      trigger={
        <Button>
          <Undo2 />
          {t("open")}
        </Button>
      }
      title={t("title")}
      description={t("description", { name: from.name })}
      onSubmit={(values) => callApi("POST", `/handoffs/${id}/send-back`, values)}
    >
      <TextArea label={t("reason")} name="reason" required />
    </FormDialog>
  );
}

interface Props {
  handoff: HandoffView;
  stopped: boolean;
  otherLeadExists: boolean;
}

/** What the reader can do about a hand-off. The server checks each again. */
export function HandoffActions({ handoff, stopped, otherLeadExists }: Props): ReactNode {
  const t = useTranslations("handoffs");
  const reader = useReader();
  const isLead = useHasRole("lead");
  const { id, status, from, to } = handoff;
  const open = useHasRole("responder") && status === "open" && stopped;
  const isAuthor = from.id === reader.id;
  const reviewing = isLead && awaitsSignOff(handoff);
  return (
    <div className="flex flex-wrap items-center gap-2 empty:hidden">
      {open && to.id === reader.id && (
        <ActionButton variant="primary" action={() => callApi("POST", `/handoffs/${id}/accept`, {})}>
          {t("accept")}
        </ActionButton>
      )}
      {reviewing && !(isAuthor && otherLeadExists) && <SignOffDialog handoff={handoff} />}
      {reviewing && !isAuthor && <SendBackDialog handoff={handoff} />}
      {open && (isAuthor || isLead) && (
        <ActionButton action={() => callApi("POST", `/handoffs/${id}/withdraw`, {})}>{t("withdraw")}</ActionButton>
      )}
      {reviewing && isAuthor && otherLeadExists && <p className="text-sm text-muted">{t("review.yours")}</p>}
    </div>
  );
}
