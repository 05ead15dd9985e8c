import { PenLine } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useReader } from "@/components/shell/reader";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextArea } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { HandoffView } from "@/lib/protocol/handoffs";
import { Changes } from "./handoff-facts";

export function SignOffDialog({ handoff }: { handoff: HandoffView }): ReactNode {
  const t = useTranslations();
  const reader = useReader();
  const { id, seen } = handoff;
  return (
    <FormDialog
      trigger={
        <Button variant="primary">
          <PenLine />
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
      {handoff.from.id === reader.id && <Notice>{t("handoffs.signOff.self")}</Notice>}
      <TextArea label={t("handoffs.signOff.note")} name="note" />
    </FormDialog>
  );
}
