import { useTranslations } from "next-intl";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/use-stage-name";
import { sentenceStage } from "@/lib/rules/decision/stop-stage";
import { isByHand } from "./is-by-hand";
import { systemOf } from "./system-of";

/** What happened, in one sentence. */
export function useSentence(): string {
  const t = useTranslations();
  const stageName = useStageName();
  const { decision, hasRunner } = useDecisionPage();
  const { state, reason, stages, orders } = decision;
  const name = state === "resuming" ? orders.at(-1)?.fromStage : sentenceStage(state, stages)?.name;
  const stage = stageName(name ?? "");
  const order = orders.at(-1);
  if (order && (reason === "issued" || reason === "claimed")) {
    const system = systemOf(order);
    if (system) return t(`resume.called.${reason}`, { stage, system });
    if (order.via === "webhook") return t(`resume.webhook.${reason}`, { stage });
    if (reason === "issued" && isByHand(order.via, hasRunner)) return t("resume.byHand.issued", { stage });
  }
  return t(`states.sentence.${reason}`, { stage });
}
