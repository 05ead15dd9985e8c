import { useDecisionPage } from "@/components/periods/decision-context";
import { useTranslator } from "@/components/ui/preferences-context";
import { wordItem, type ItemWords } from "@/lib/protocol/questions";

export function useItemWords(): (item: string) => ItemWords {
  const t = useTranslator();
  const { job, decision } = useDecisionPage();
  return (item) => wordItem(t, decision, job.checks, item);
}
