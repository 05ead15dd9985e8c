import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { hostFindings } from "@/components/decision/findings/host-findings";
import { Button } from "@/components/ui/button";
import { useTranslator } from "@/components/ui/preferences-context";
import { wordStages } from "@/lib/i18n/word-stages";
import type { DecisionView } from "@/lib/protocol/periods";
import { doneItem } from "@/lib/rules/decision/checklist";
import type { StageMark } from "@/lib/rules/decision/types";

/** The stages still asked about that no run has begun, by every record, and of which the host has found nothing. */
export function unansweredNotBegun({ stages, runs, orders, reason, checklist, probes }: DecisionView): string[] {
  const started = runs.filter(({ status }) => status !== "refused");
  // Something may have run that left no record.
  if (started.length === 0 || reason === "restored" || orders.some(({ status }) => status === "unknown")) return [];
  const found = hostFindings(probes).filter(({ result }) => result === "found" || result === "differs");
  const notBegun = (marks: StageMark[], stage: string): boolean =>
    marks.some(({ name, progress }) => name === stage && progress === "not_begun");
  return stages
    .map(({ name }) => name)
    .filter(
      (stage) =>
        checklist.some(({ item, answer }) => item === doneItem(stage) && !answer) &&
        notBegun(stages, stage) &&
        started.every((run) => notBegun(run.stages, stage)) &&
        !found.some(({ item }) => item === doneItem(stage)),
    );
}

const MOST_NAMED = 6;

interface Props {
  stages: string[];
  busy: boolean;
  onConfirm: () => void;
}

export function NotBegunRow({ stages, busy, onConfirm }: Props): ReactNode {
  const t = useTranslator();
  const names = wordStages(t, stages, MOST_NAMED);
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-t border-line bg-canvas px-4 py-2">
      <p className="min-w-0 flex-1 basis-56 text-sm wrap-anywhere">{t("gate.notBegun.lead", { stages: names })}</p>
      <Button busy={busy} onClick={onConfirm}>
        {!busy && <ListChecks />}
        {t("gate.notBegun.confirm", { count: stages.length })}
      </Button>
    </div>
  );
}
