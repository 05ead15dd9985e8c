import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/use-stage-name";
import { Fact, Facts, Mono } from "@/components/ui/facts";
import { ShortList } from "@/components/ui/short-list";
import { Time } from "@/components/ui/time";
import { useDuration } from "@/components/ui/use-duration";
import type { RunView } from "@/lib/protocol/periods";
import { ArtifactValue, EffectsValue, InputValue } from "./run-values";

const ASIDE = "block text-xs text-muted";

/** The eight things that a stopped run should leave behind. */
export function RunRecord({ run }: { run: RunView }): ReactNode {
  const t = useTranslations("decision.field");
  const stageName = useStageName();
  const duration = useDuration();
  const { job, period } = useDecisionPage().decision;
  const { startedAt, reason, nextOwner, resumeWhen } = run;
  return (
    <Facts>
      <Fact label={t("work")}>
        {job} · {period}
        {run.periodInferred && <span className={ASIDE}>{t("inferred")}</span>}
      </Fact>
      <Fact label={t("runId")}>
        <Mono>{run.runId}</Mono>
      </Fact>
      <Fact label={t("times")}>
        <span className="block">{startedAt ? <Time at={startedAt} withSeconds /> : t("startUnknown")}</span>
        <Time at={run.lastSeenAt} withSeconds />
        {run.lateSeconds !== null && (
          <span className={ASIDE}>{t("late", { duration: duration(run.lateSeconds) })}</span>
        )}
      </Fact>
      <Fact label={t("lastStage")}>{run.lastStage && stageName(run.lastStage)}</Fact>
      <Fact label={t("input")}>
        <InputValue input={run.input} />
      </Fact>
      <Fact label={t("artifact")}>
        <ArtifactValue artifact={run.artifact} />
      </Fact>
      <Fact label={t("effects")}>
        <EffectsValue effects={run.effects} />
      </Fact>
      <Fact label={t("reasonAndOwner")}>
        {!!(reason ?? nextOwner ?? resumeWhen) && (
          <>
            <span className="whitespace-pre-line">{reason}</span>
            {nextOwner && <span className={ASIDE}>{t("nextOwnerIs", { owner: nextOwner })}</span>}
            {resumeWhen && <span className={ASIDE}>{t("resumeWhenIs", { condition: resumeWhen })}</span>}
          </>
        )}
      </Fact>
      {run.leftRunning > 0 && <Fact label={t("leftRunning")}>{t("processes", { count: run.leftRunning })}</Fact>}
      {run.notes.length > 0 && (
        <Fact label={t("notes")}>
          <ShortList items={[...run.notes.entries()]} shown={5} className="space-y-0.5 whitespace-pre-line">
            {([index, note]) => <li key={index}>{note}</li>}
          </ShortList>
        </Fact>
      )}
    </Facts>
  );
}
