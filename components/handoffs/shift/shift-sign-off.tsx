import { PenLine } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { useCurrentUser } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi, withQuery } from "@/components/ui/call-api";
import { TextArea } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { divideStops } from "@/lib/features/shifts/shift-text";
import { awaitsSignOff } from "@/lib/protocol/handoffs";
import type { ShiftPage, ShiftReport } from "@/lib/protocol/shifts";

/** It is at the report's end, so that the lead has passed all that they sign. */
export function ShiftSignOff({ report, otherLeadExists }: ShiftPage): ReactNode {
  const t = useTranslations();
  const router = useRouter();
  const user = useCurrentUser();
  const [seen, setSeen] = useState(report.seen);
  const outdated = seen !== report.seen;
  const waiting = report.handoffs.items.filter(awaitsSignOff);
  const openStops = divideStops(report).open.total;
  const wroteOne = waiting.some(({ from }) => from.id === user.id);
  if (wroteOne && otherLeadExists) return <Notice>{t("shift.signOff.yours")}</Notice>;

  async function sign({ note }: FormValues): Promise<void> {
    const { from, to, tag } = report;
    const { signature } = await callApi<ShiftReport>("POST", "/shift/signoff", {
      from,
      to,
      tag: tag?.name,
      seen,
      note,
    });
    router.push(withQuery("/shift", { id: signature?.id }));
  }
  return (
    <FormDialog
      trigger={
        <Button icon={PenLine} variant="primary" size="large">
          {t("shift.signOff.open")}
        </Button>
      }
      title={t("shift.signOff.title")}
      description={t("shift.signOff.description")}
      blocked={outdated}
      onOpen={() => setSeen(report.seen)}
      onSubmit={sign}
    >
      <ul className="list-disc pl-4 text-sm empty:hidden">
        {report.tag && <li>{t("shift.signOff.onlyTag", { tag: report.tag.name })}</li>}
        {openStops > 0 && <li>{t("shift.signOff.stillOpen", { count: openStops })}</li>}
        {waiting.length > 0 && <li>{t("shift.signOff.handoffs", { count: waiting.length })}</li>}
        {wroteOne && <li>{t("handoffs.signOff.self")}</li>}
      </ul>
      <TextArea label={t("handoffs.signOff.note")} name="note" />
      {outdated && (
        <Notice role="alert" tone="tone-amber" title={t("shift.signOff.changed")}>
          {t("shift.signOff.readAgain")}
        </Notice>
      )}
    </FormDialog>
  );
}
