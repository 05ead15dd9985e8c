import { Forward, Repeat, SkipForward, Wrench } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { SelectField, TextArea } from "@/components/ui/fields";
import { closingBlocker } from "@/lib/rules/decision/blockers";
import { CloseDialog } from "./close-dialog";
import { HandoffDialog } from "./handoff-dialog";

function RepeatDialog({ stages }: { stages: string[] }): ReactNode {
  const t = useTranslations("ways");
  const stageName = useStageName();
  const trigger = <Button icon={Repeat}>{t("repeat.open")}</Button>;
  return (
    <PeriodDialog
      danger
      trigger={trigger}
      title={t("repeat.title")}
      description={t("repeat.description")}
      path="/repeats"
    >
      <SelectField
        label={t("repeat.stage")}
        name="stage"
        defaultValue={stages.at(-1)}
        options={stages.map((stage) => [stage, stageName(stage)])}
      />
      <TextArea label={t("reason")} name="reason" required />
    </PeriodDialog>
  );
}

function ClosingDialogs(): ReactNode {
  const t = useTranslations("ways");
  return (
    <>
      <CloseDialog as="by_hand" trigger={<Button icon={Wrench}>{t("by_hand.open")}</Button>} />
      <CloseDialog as="skipped" trigger={<Button icon={SkipForward}>{t("skipped.open")}</Button>} />
    </>
  );
}

/** The ways out that are open whatever the checklist says. */
export function OtherWays(): ReactNode {
  const t = useTranslations("ways");
  const { gate, handoffs } = useDecisionPage().decision;
  const isLead = useHasRole("lead");
  if (!useHasRole("responder")) return null;
  const offerHandoff = gate.action !== "hand_off" && !handoffs.some(({ status }) => status === "open");
  return (
    <Card title={t("title")} aside={<span className="text-xs text-muted">{t("lead")}</span>}>
      <div className="flex flex-wrap gap-2">
        {offerHandoff && <HandoffDialog trigger={<Button icon={Forward}>{t("handoff.open")}</Button>} />}
        {!closingBlocker(gate) && <ClosingDialogs />}
        {isLead && gate.repeatable.length > 0 && <RepeatDialog stages={gate.repeatable} />}
      </div>
      {!isLead && gate.repeatable.length > 0 && <p className="mt-3 text-xs text-muted">{t("repeat.needsLead")}</p>}
    </Card>
  );
}
