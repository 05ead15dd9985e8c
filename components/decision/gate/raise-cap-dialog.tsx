import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { useCapAmount } from "@/components/decision/use-cap-amount";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { TextArea, TextField } from "@/components/ui/fields";
import type { Caps } from "@/lib/rules/decision/types";

export function RaiseCapDialog({ cap }: { cap: keyof Caps }): ReactNode {
  const t = useTranslations("ways");
  const amount = useCapAmount();
  const { used, limit } = useDecisionPage().decision.caps[cap];
  return (
    <PeriodDialog
      trigger={<Button>{t("raiseCap.open")}</Button>}
      title={t("raiseCap.title")}
      description={t("raiseCap.description")}
      path="/cap-raises"
      body={({ to, reason }) => ({ cap, to: Number(to), reason })}
    >
      <TextField
        label={t(`raiseCap.${cap}`)}
        hint={t("raiseCap.usage", { used: amount(cap, used), limit: amount(cap, limit ?? 0) })}
        name="to"
        type="number"
        min={0}
        step={cap === "costUsd" ? "any" : 1}
        defaultValue={cap === "resumes" ? used + 1 : Math.ceil(used * 2)}
        required
      />
      <TextArea label={t("reason")} name="reason" required />
    </PeriodDialog>
  );
}
