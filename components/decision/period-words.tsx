import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { useConnectors } from "@/components/shell/connectors";
import { Link } from "@/components/ui/link";
import { Time } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { reasonOf } from "@/lib/base/statement";
import { decisionPath } from "@/lib/protocol/links";
import type { RunView } from "@/lib/protocol/periods";
import { sentenceOf } from "@/lib/protocol/state-names";
import { sentenceStage } from "@/lib/rules/decision/stage-marks";
import { isByHand } from "./resume-ways";

/** What happened, in one sentence. */
export function useWhatHappened(): string {
  const t = useTranslations();
  const stageName = useStageName();
  const connectorOf = useConnectors();
  const { decision, hasRunner } = useDecisionPage();
  const { state, reason, stages, orders } = decision;
  const name = state === "resuming" ? orders.at(-1)?.fromStage : sentenceStage(state, stages)?.name;
  const stage = stageName(name ?? "");
  const order = orders.at(-1);
  if (order && (reason === "issued" || reason === "claimed")) {
    const system = connectorOf(order.via)?.title;
    if (system) return t(`resume.called.${reason}`, { stage, system });
    if (order.via === "webhook") return t(`resume.webhook.${reason}`, { stage });
    if (reason === "issued" && isByHand(order.via, hasRunner)) return t("resume.byHand.issued", { stage });
  }
  return t(sentenceOf(reason, stages), { stage });
}

/** Names a period of this job within a sentence, as a link unless it is the page's own. */
export function PeriodLink({ period }: { period: string }): ReactNode {
  const { decision } = useDecisionPage();
  if (period === decision.period) return period;
  return (
    <Link href={decisionPath(decision.job, period)} className="link underline">
      {period}
    </Link>
  );
}

/** Why a run stopped, in the reader's language unless these are the job's own words. */
export function RunReason({ run }: { run: RunView }): ReactNode {
  const say = useStatement();
  // Only the text says what is wrong with a job's needs.
  return run.refusal && run.refusal.cause !== "needs_rejected" ? <RefusalCause run={run} /> : say(reasonOf(run));
}

/** Why a start did no work. A record that gave no code has only its own words. */
export function RefusalCause({ run }: { run: RunView }): ReactNode {
  const { refusal, startedAt, lastSeenAt } = run;
  const say = useStatement();
  const t = useTranslations("decision.refused");
  const { reason } = useDecisionPage().decision;
  if (!refusal) return say(reasonOf(run)) || t("noCause");
  const { cause, period, expectedAt, waits } = refusal;
  return (
    <>
      {expectedAt &&
        t.rich("unexpected", {
          started: () => <Time at={startedAt ?? lastSeenAt} />,
          expected: () => <Time at={expectedAt} />,
        })}
      {t.rich(`cause.${cause}`, { period: () => <PeriodLink period={period} /> })}
      {waits && reason === "waiting" && t("waits")}
    </>
  );
}
