import { Archive, Ban, Globe, PowerOff } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { moveAdvice } from "@/components/decision/findings/host-findings";
import { RefusalCause } from "@/components/decision/period-words";
import { LastResume } from "@/components/decision/resume/order-end";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { UnwatchedNotice } from "@/components/periods/unwatched";
import { LinkedText } from "@/components/ui/linked-text";
import { Notice } from "@/components/ui/notice";
import { Byline, Time } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { mainRun } from "@/lib/protocol/periods";
import { isStopped } from "@/lib/rules/decision/types";
import { SpanNotice } from "./span-notice";

/** What the reader should know before the first question. */
export function DecisionHints(): ReactNode {
  const t = useTranslations();
  const stageName = useStageName();
  const { decision, unwatched } = useDecisionPage();
  const { review } = decision;
  const say = useStatement();
  const stopped = isStopped(decision.state);
  const run = mainRun(decision);
  const order = decision.orders.at(-1);
  // Where the refusal is the stop itself, its cause stands under the headline or in the chain's notice.
  const isExplained = ["start_refused", "waiting"].includes(decision.reason) || decision.reason.startsWith("upstream_");
  const onlyRefusal = run || isExplained ? undefined : decision.runs.at(-1);
  return (
    <>
      {decision.recordsRemovedAt && (
        <Notice icon={Archive} title={t("decision.retention.title")}>
          <p>{t("decision.retention.kept")}</p>
          <p>
            {t("decision.retention.removedAt")} <Time at={decision.recordsRemovedAt} />
          </p>
        </Notice>
      )}
      <SpanNotice />
      {unwatched && <UnwatchedNotice onePeriod spans={[unwatched]} />}
      {stopped && moveAdvice(decision) === "mayHelp" && (
        <Notice tone="tone-amber" icon={PowerOff} title={t("probes.move.hostOff")}>
          {t("probes.move.mayHelp")}
        </Notice>
      )}
      {onlyRefusal && (
        <Notice tone="tone-amber" icon={Ban} title={t("decision.refused.only")}>
          <p>
            <RefusalCause run={onlyRefusal} />
          </p>
        </Notice>
      )}
      {stopped && run && run.contradictions.length > 0 && (
        <Notice tone="tone-red" title={t("decision.contradictions")}>
          {run.contradictions.map(({ code, subject = "" }) => (
            <p key={code + subject}>{t(`decision.contradiction.${code}`, { subject: stageName(subject) })}</p>
          ))}
          <p>{t("decision.voidHint")}</p>
        </Notice>
      )}
      {stopped && review?.kind === "dispute" && (
        <Notice tone="tone-red" title={t("decision.disputed")}>
          <p>
            <LinkedText text={say(review.statement ?? review.text ?? "")} />
          </p>
          <Byline name={review.by.name} at={review.at} />
        </Notice>
      )}
      {stopped && order?.endCause && <LastResume order={order} />}
      {!!run?.leftRunning && <Notice>{t("decision.leftRunning", { count: run.leftRunning })}</Notice>}
      {!!run?.hoursOff && (
        <Notice tone="tone-amber" icon={Globe}>
          {t("decision.hoursOff", { hours: Math.abs(run.hoursOff) })}
        </Notice>
      )}
    </>
  );
}
