import { useTranslations } from "next-intl";
import { stopStage } from "@/components/state/stop-stage";
import { useStageName } from "@/components/state/use-stage-name";
import { useDecisionPage } from "./decision-context";

/** What happened, in one sentence. */
export function useSentence(): string {
  const t = useTranslations();
  const stageName = useStageName();
  const { state, reason, stages, orders } = useDecisionPage().decision;
  const unsent = stages.filter(({ kind }) => kind === "external");
  const stage = (state === "saved_not_notified" ? stopStage(unsent) : undefined) ?? stopStage(stages) ?? stages.at(-1);
  const name = state === "resuming" ? orders.at(-1)?.fromStage : stage?.name;
  const byWebhook = orders.at(-1)?.via === "webhook" && (reason === "issued" || reason === "claimed");
  return t(byWebhook ? `resume.webhook.${reason}` : `states.sentence.${reason}`, { stage: stageName(name ?? "") });
}
