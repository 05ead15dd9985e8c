import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { EffectBadge } from "@/components/periods/badges";
import { useDecisionPage } from "@/components/periods/decision-context";
import { byProgress } from "@/components/periods/stage-graph/looks";
import { useStageName } from "@/components/periods/stages";
import { Badge } from "@/components/ui/badge";
import { ShortList } from "@/components/ui/disclosure";
import { Fact, Facts, Mono } from "@/components/ui/facts";
import { Reference } from "@/components/ui/linked-text";
import { useTranslator } from "@/components/ui/preferences-context";
import { Time, useDuration } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { notePhrases } from "@/lib/base/statement";
import { wordStages } from "@/lib/i18n/word-stages";
import type { RunView } from "@/lib/protocol/periods";
import { wordMeasure } from "@/lib/protocol/word-measures";
import type { Artifact, Effect, Input } from "@/lib/rules/decision/report";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { RunReason } from "./period-words";

const MOST_EFFECTS = 10;
const DOUBTFUL_FIRST = { unknown: 0, not_done: 1, confirmed: 2 };
const CHECK_TONES = { passed: "tone-blue", failed: "tone-red", unchecked: "tone-gray" } as const;
const DETAILS = "flex flex-wrap items-center gap-x-2.5 gap-y-0.5 text-xs text-muted";

function NotRecorded(): ReactNode {
  return <span className="text-muted">{useTranslations("common")("notRecorded")}</span>;
}

export function InputValue({ input }: { input: Input }): ReactNode {
  const t = useTranslations("decision.value");
  const { id, rows, modifiedAt, emptyConfirmed } = input;
  if (!id && rows === undefined && !modifiedAt && !emptyConfirmed) return <NotRecorded />;
  return (
    <>
      {id && <Reference text={id} />}
      <span className={DETAILS}>
        {rows !== undefined && <span>{t("rows", { count: rows })}</span>}
        {emptyConfirmed && <span>{t("emptyConfirmed")}</span>}
        {modifiedAt && <span>{t.rich("modified", { time: () => <Time at={modifiedAt} /> })}</span>}
      </span>
    </>
  );
}

export function ArtifactValue({ artifact }: { artifact: Artifact }): ReactNode {
  const t = useTranslations("decision.value");
  const all = useTranslations();
  const { location, period, check, sha256, bytes } = artifact;
  if (!location && !period && !check && !sha256 && bytes === undefined) return <NotRecorded />;
  return (
    <>
      {location && <Reference text={location} />}
      <span className={DETAILS}>
        {check && <Badge tone={CHECK_TONES[check]}>{t(`check.${check}`)}</Badge>}
        {period && <span>{t("forPeriod", { period })}</span>}
        {bytes !== undefined && <span>{wordMeasure(all, "artifactBytes", bytes)}</span>}
        {sha256 && <span title={sha256}>SHA-256 {sha256.slice(0, 12)}…</span>}
      </span>
    </>
  );
}

export function EffectsValue({ effects }: { effects: Effect[] }): ReactNode {
  const t = useTranslations("decision.value");
  if (effects.length === 0) return <NotRecorded />;
  const shown = effects.toSorted((a, b) => DOUBTFUL_FIRST[a.state] - DOUBTFUL_FIRST[b.state]).slice(0, MOST_EFFECTS);
  return (
    <ul className="space-y-1">
      {shown.map(({ stage, key, state, ref }) => (
        <li key={`${stage}\n${key}`} className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
          <EffectBadge state={state} />
          {key !== "default" && <span className="text-xs text-muted">{key}</span>}
          {ref && <Reference text={ref} />}
        </li>
      ))}
      {effects.length > shown.length && (
        <li className="text-xs text-muted">{t("moreEffects", { count: effects.length - shown.length })}</li>
      )}
    </ul>
  );
}

const ASIDE = "block text-xs text-muted";

/** A graph has no one stage that finished last. Nor has a line that went on after a failure, as with a clean-up. */
function hasLastStage({ stages, lastStage }: RunView): boolean {
  const upToIt = stages.slice(0, stages.findIndex(({ name }) => name === lastStage) + 1);
  return (
    isLine(stages) && !upToIt.slice(0, -1).some(({ progress }) => progress === "failed" || progress === "in_doubt")
  );
}

function StagesByProgress({ run }: { run: RunView }): ReactNode {
  const t = useTranslator();
  return (
    <Fact label={t("decision.stages")}>
      {byProgress(run.stages).map(([progress, names]) => (
        <span key={progress} className="block wrap-anywhere">
          <span className="text-muted">{t(`states.progress.${progress}`)}:</span> {wordStages(t, names)}
        </span>
      ))}
    </Fact>
  );
}

/** The eight things that a stopped run should leave behind. */
export function RunRecord({ run }: { run: RunView }): ReactNode {
  const t = useTranslations("decision.field");
  const stageName = useStageName();
  const duration = useDuration();
  const { job, period } = useDecisionPage().decision;
  const say = useStatement();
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
      {hasLastStage(run) ? (
        <Fact label={t("lastStage")}>{run.lastStage && stageName(run.lastStage)}</Fact>
      ) : (
        <StagesByProgress run={run} />
      )}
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
            <span className="whitespace-pre-line">
              <RunReason run={run} />
            </span>
            {nextOwner && <span className={ASIDE}>{t("nextOwnerIs", { owner: nextOwner })}</span>}
            {resumeWhen && <span className={ASIDE}>{t("resumeWhenIs", { condition: say(resumeWhen) })}</span>}
          </>
        )}
      </Fact>
      {run.leftRunning > 0 && <Fact label={t("leftRunning")}>{t("processes", { count: run.leftRunning })}</Fact>}
      {run.notes.length > 0 && (
        <Fact label={t("notes")}>
          <ShortList items={[...notePhrases(run).entries()]} shown={5} className="space-y-0.5 whitespace-pre-line">
            {([index, note]) => <li key={index}>{say(note)}</li>}
          </ShortList>
        </Fact>
      )}
    </Facts>
  );
}
