import { PenLine, Undo2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useCurrentUser, useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextArea } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { awaitsSignOff, type HandoffView } from "@/lib/protocol/handoffs";
import { Changes } from "./handoff-facts";

function SignOffDialog({ handoff }: { handoff: HandoffView }): ReactNode {
  const t = useTranslations();
  const user = useCurrentUser();
  const { id, seen } = handoff;
  return (
    <FormDialog
      trigger={
        <Button icon={PenLine} variant="primary">
          {t("handoffs.signOff.open")}
        </Button>
      }
      title={t("handoffs.signOff.title")}
      description={t("handoffs.signOff.description")}
      // The signature is for what the lead has read. The dialog lists the changes itself.
      facts={{ mark: seen, Changes: () => null }}
      onSubmit={({ note }) => callApi("POST", `/handoffs/${id}/signoff`, { note, seen })}
    >
      <Changes handoff={handoff} />
      {handoff.from.id === user.id && <Notice>{t("handoffs.signOff.self")}</Notice>}
      <TextArea label={t("handoffs.signOff.note")} name="note" />
    </FormDialog>
  );
}

function SendBackDialog({ handoff: { id, from } }: { handoff: HandoffView }): ReactNode {
  const t = useTranslations("handoffs.sendBack");
  return (
    <FormDialog
      trigger={<Button icon={Undo2}>{t("open")}</Button>}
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
  const user = useCurrentUser();
  const isLead = useHasRole("lead");
  const { id, status, from, to } = handoff;
  const open = useHasRole("responder") && status === "open" && stopped;
  const isAuthor = from.id === user.id;
  const reviewing = isLead && awaitsSignOff(handoff);
  return (
    <div className="flex flex-wrap items-center gap-2 empty:hidden">
      {open && to.id === user.id && (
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
