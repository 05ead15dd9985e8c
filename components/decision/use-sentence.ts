import { useTranslations } from "next-intl";
import { useStageName } from "@/components/state/use-stage-name";
import { sentenceStage } from "@/lib/decision/stop-stage";
import { useDecisionPage } from "./decision-context";

/** What happened, in one sentence. */
export function useSentence(): string {
  const t = useTranslations();
  const stageName = useStageName();
  const { state, reason, stages, orders } = useDecisionPage().decision;
  const name = state === "resuming" ? orders.at(-1)?.fromStage : sentenceStage(state, stages)?.name;
  const byWebhook = orders.at(-1)?.via === "webhook" && (reason === "issued" || reason === "claimed");
  return t(byWebhook ? `resume.webhook.${reason}` : `states.sentence.${reason}`, { stage: stageName(name ?? "") });
}
