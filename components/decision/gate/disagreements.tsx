import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useItemWords } from "@/components/decision/use-item-words";
import { useDecisionPage } from "@/components/periods/decision-context";

/** Which answer each finding contradicts, and what lifts that. */
export function Disagreements(): ReactNode {
  const t = useTranslations();
  const wordsOf = useItemWords();
  const { gate, checklist } = useDecisionPage().decision;
  const found = gate.disagreements.map(({ item, probe, result }) => {
    const answer = checklist.find((entry) => entry.item === item)?.answer;
    const about = { item: wordsOf(item).short, finding: t(`probes.finding.${probe}.${result}`) };
    const line = answer
      ? t("probes.disagrees.answer", { ...about, answer: t(`checklist.answer.${answer}`) })
      : t("probes.disagrees.record", about);
    return { line, lift: t(answer ? "probes.disagrees.liftAnswer" : "probes.disagrees.liftRecord") };
  });
  return (
    <>
      {[...new Set(found.map(({ line }) => line))].map((line) => (
        <p key={line}>{line}</p>
      ))}
      {[...new Set(found.map(({ lift }) => lift))].map((lift) => (
        <p key={lift}>{lift}</p>
      ))}
    </>
  );
}
