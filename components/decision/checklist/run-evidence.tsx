import { useTranslations } from "next-intl";
import { Fragment, type ReactNode } from "react";
import { ArtifactValue, EffectsValue } from "@/components/decision/run-values";
import { systemOf } from "@/components/decision/system-of";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Fact, Mono } from "@/components/ui/facts";
import { Ago } from "@/components/ui/time";

/** Whatever could still be at work: each run, and each order that went silent. */
export function RunsEvidence(): ReactNode {
  const t = useTranslations();
  const { decision } = useDecisionPage();
  const runs = decision.runs.filter(({ status }) => status !== "refused");
  const silentOrders = decision.orders.filter(({ status }) => status === "unknown");
  return (
    <>
      {runs.length === 0 && <Fact label={t("checklist.evidence.run")}>{null}</Fact>}
      {runs.map(({ runId, status, exitCode, host, lastSeenAt }) => (
        <Fact key={runId} label={t("checklist.evidence.run")}>
          <span className="flex flex-wrap items-baseline gap-x-3">
            <span className="font-medium">{t(`states.runStatus.${status}`)}</span>
            {exitCode !== null && <span>{t("checklist.evidence.exitCode", { code: String(exitCode) })}</span>}
            <span>{t.rich("checklist.evidence.lastHeard", { ago: () => <Ago at={lastSeenAt} /> })}</span>
          </span>
          <span className="text-muted">
            <Mono>{host ? `${runId} @ ${host}` : runId}</Mono>
          </span>
        </Fact>
      ))}
      {silentOrders.map(({ id, via, claimedBy, endCause }) => (
        <Fact key={id} label={t("checklist.evidence.order")}>
          {endCause === "restored" || systemOf({ via })
            ? t(`resume.endCause.${endCause === "restored" ? endCause : "call_unanswered"}`)
            : t(`checklist.evidence.${via === "webhook" ? "silentWebhook" : "silentOrder"}`, {
                agent: claimedBy ?? "?",
              })}
        </Fact>
      ))}
    </>
  );
}

/** What each run that still counts said about one writing stage. */
export function StageEvidence({ stage, saves }: { stage: string; saves: boolean }): ReactNode {
  const t = useTranslations();
  const runs = useDecisionPage().decision.runs.filter(({ replaced, status }) => !replaced && status !== "refused");
  if (runs.length === 0) return <Fact label={t("checklist.evidence.run")}>{null}</Fact>;
  return runs.map((run) => {
    const effects = run.effects.filter((effect) => effect.stage === stage);
    const progress = run.stages.find(({ name }) => name === stage)?.progress ?? "not_begun";
    return (
      <Fragment key={run.runId}>
        {(runs.length > 1 || effects.length === 0) && (
          <Fact label={t("checklist.evidence.stage")}>
            {t(`states.progress.${progress}`)} {runs.length > 1 && <Mono>({run.runId})</Mono>}
          </Fact>
        )}
        {saves && (
          <Fact label={t("decision.field.artifact")}>
            <ArtifactValue artifact={run.artifact} />
          </Fact>
        )}
        {(!saves || effects.length > 0) && (
          <Fact label={t("checklist.evidence.destination")}>
            <EffectsValue effects={effects} />
          </Fact>
        )}
      </Fragment>
    );
  });
}
