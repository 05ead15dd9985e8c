import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { otherStopStages } from "@/components/periods/stage-graph/looks";
import { useStageName } from "@/components/periods/stages";
import { useConnectors } from "@/components/shell/connectors";
import { Link } from "@/components/ui/link";
import { useTranslator } from "@/components/ui/preferences-context";
import { Time } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { reasonOf } from "@/lib/base/statement";
import { wordStages } from "@/lib/i18n/word-stages";
import { decisionPath } from "@/lib/protocol/links";
import type { RunView } from "@/lib/protocol/periods";
import { extentOf, wordResume } from "@/lib/protocol/resume-words";
import { sentenceOf } from "@/lib/protocol/state-names";
import { sentenceStage } from "@/lib/rules/decision/stage-marks";
import { isStopped } from "@/lib/rules/decision/types";
import { isByHand } from "./resume-ways";

/** What happened, in one sentence. */
export function useWhatHappened(): string {
  const t = useTranslator();
  const stageName = useStageName();
  const connectorOf = useConnectors();
  const { decision, hasRunner } = useDecisionPage();
  const { state, reason, stages, orders } = decision;
  const order = orders.at(-1);
  if (!order || (reason !== "issued" && reason !== "claimed" && reason !== "started"))
    return t(sentenceOf(reason, stages), { stage: stageName(sentenceStage(state, stages)?.name ?? "") });

  const extent = extentOf(order);
  if (reason !== "started") {
    const system = connectorOf(order.via)?.title;
    if (system) return wordResume(t, `resume.called.${reason}`, extent, { system });
    if (order.via === "webhook") return wordResume(t, `resume.webhook.${reason}`, extent);
    if (reason === "issued" && isByHand(order.via, hasRunner)) return wordResume(t, "resume.byHand.issued", extent);
  }
  return wordResume(t, `states.sentence.${reason}`, extent);
}

/** The sentence on what happened names one stage, and a graph can stop in several. */
export function AlsoStopped(): ReactNode {
  const t = useTranslator();
  const { state, stages } = useDecisionPage().decision;
  const others = isStopped(state) ? otherStopStages(stages, sentenceStage(state, stages)) : [];
  return others.length > 0 && <p>{t("graph.alsoStopped", { stages: wordStages(t, others) })}</p>;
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
