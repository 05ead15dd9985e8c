import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { beyondItsSystem } from "@/components/decision/beyond-its-system";
import { oneStepStart } from "@/components/decision/one-step-start";
import { useItemWords } from "@/components/decision/use-item-words";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/use-stage-name";

function Words({ title, lines }: { title: string; lines: string[] }): ReactNode {
  return (
    <>
      <p className="font-semibold">{title}</p>
      {lines.map((line) => (
        <p key={line} className="text-muted">
          {line}
        </p>
      ))}
    </>
  );
}

export function GateWords(): ReactNode {
  const t = useTranslations("gate");
  const separator = useTranslations("common")("listSeparator");
  const stageName = useStageName();
  const wordsOf = useItemWords();
  const page = useDecisionPage();
  const { gate, checklist, approval, repeatStages, handoffs } = page.decision;

  if (oneStepStart(page)) return <Words title={t("oneStep.title")} lines={[t("oneStep.body")]} />;
  if (gate.action === "resume") {
    const lines = [t("ready.body", { stage: stageName(gate.fromStage ?? "") })];
    if (repeatStages.length > 0)
      lines.push(t("ready.repeats", { stages: repeatStages.map(stageName).join(separator) }));
    if (approval) lines.push(t("ready.approved", { name: approval.by.name }));
    return <Words title={t("ready.title")} lines={lines} />;
  }
  if (gate.action === "close") return <Words title={t("allDone.title")} lines={[t("allDone.body")]} />;
  if (gate.action === "hand_off") {
    const lines = gate.handOffCauses.map(({ code, item }) => t(`handOffCause.${code}`, { item: wordsOf(item).short }));
    if (handoffs.some(({ status }) => status === "open")) lines.push(t("blocker.handoff_open"));
    return <Words title={t("unsafe")} lines={lines} />;
  }

  if (beyondItsSystem(gate)) return <Words title={t("byHand.title")} lines={[t("byHand.body")]} />;

  const waiting = checklist.filter(({ item }) => gate.waitingFor.includes(item));
  const unanswered = waiting.filter(({ answer }) => !answer).map(({ item }) => wordsOf(item).short);
  const lines = waiting.filter(({ answer }) => answer).map(({ item }) => wordsOf(item).ifNo);
  if (unanswered.length > 0) {
    return (
      <Words
        title={t("waiting", { count: unanswered.length })}
        lines={[t("toConfirm", { items: unanswered.join(separator) }), ...lines]}
      />
    );
  }
  if (lines.length > 0) return <Words title={t("answeredNo")} lines={lines} />;
  return <Words title={t("blocked")} lines={[gate.blockers.map(({ code }) => t(`blocker.${code}`)).join(" ")]} />;
}
