import { PenLine } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useReader } from "@/components/shell/reader";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { HandoffView } from "@/lib/handoffs/views";
import { Changes } from "./handoff-facts";

export function SignOffDialog({ handoff }: { handoff: HandoffView }): ReactNode {
  const t = useTranslations();
  const reader = useReader();
  // The page updates behind the dialog. The signature is for what the lead has read.
  const [seen, setSeen] = useState(handoff.seen);
  const catchUp = (): void => setSeen(handoff.seen);
  const outdated = seen !== handoff.seen;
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
      blocked={outdated}
      onOpen={catchUp}
      onSubmit={({ note }) => callApi("POST", `/handoffs/${handoff.id}/signoff`, { note, seen })}
    >
      <Changes handoff={handoff} />
      {handoff.from.id === reader.id && <Notice>{t("handoffs.signOff.self")}</Notice>}
      <TextArea label={t("handoffs.signOff.note")} name="note" />
      {outdated && (
        <Notice
          role="alert"
          tone="tone-amber"
          title={t("ways.outdated.title")}
          actions={<Button onClick={catchUp}>{t("ways.outdated.seen")}</Button>}
        />
      )}
    </FormDialog>
  );
}
