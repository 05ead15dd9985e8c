import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ResumeItems } from "@/components/decision/items/resume-items";
import { isByHand } from "@/components/decision/resume-ways";
import { useCapAmount } from "@/components/decision/use-cap-amount";
import { AgentStatus } from "@/components/jobs/agent-status";
import { useDecisionPage } from "@/components/periods/decision-context";
import { leftAloneLook, willRunLook, type StageLook } from "@/components/periods/stage-graph/looks";
import { StageGraph } from "@/components/periods/stage-graph/stage-graph";
import { useStageName } from "@/components/periods/stages";
import { useConnectors, useConnectorWords } from "@/components/shell/connectors";
import { Badge } from "@/components/ui/badge";
import { Fact, Facts } from "@/components/ui/facts";
import { Reference } from "@/components/ui/linked-text";
import { useTranslator } from "@/components/ui/preferences-context";
import { wordStages } from "@/lib/i18n/word-stages";
import { mainRun } from "@/lib/protocol/periods";
import { skipsDone } from "@/lib/rules/decision/judge-items";
import type { StageMark } from "@/lib/rules/decision/types";

const CAPS = ["resumes", "durationSeconds", "costUsd"] as const;
const MOST_DESTINATIONS = 3;
const MOST_SENDERS = 8;

/** Each stage, with whether the resume runs it. */
function PlannedStages({ run }: { run: string[] }): ReactNode {
  const t = useTranslator();
  const stageName = useStageName();
  const { stages, repeatStages } = useDecisionPage().decision;

  function doing({ name, kind }: StageMark): "repeats" | "sends" | "saves" | "runs" {
    if (repeatStages.includes(name)) return "repeats";
    if (kind === "external") return "sends";
    return kind === "save" && stages.length > 1 ? "saves" : "runs";
  }
  const lookOf = (stage: StageMark, reused: string): StageLook =>
    run.includes(stage.name) ? willRunLook(t(`resume.plan.${doing(stage)}`)) : leftAloneLook(t, stage, reused);

  const label = t("resume.plan.stages");
  const line = (
    <ol aria-label={label} className="-m-4 divide-y divide-line text-sm">
      {stages.map((stage) => {
        const { word, ...look } = lookOf(stage, t("resume.plan.reused"));
        return (
          <li
            key={stage.name}
            className={clsx(
              "flex items-center justify-between gap-3 px-3 py-1.5",
              run.includes(stage.name) ? "font-medium" : "text-muted",
            )}
          >
            <span className="min-w-0">{stageName(stage.name)}</span>
            <Badge {...look}>{word}</Badge>
          </li>
        );
      })}
    </ol>
  );
  return (
    <div className="overflow-hidden rounded-lg border border-line p-4">
      <StageGraph
        {...{ label, stages, line }}
        looksOf={(stage) => [lookOf(stage, t("graph.mark.reused"))]}
        inView={run[0]}
      />
    </div>
  );
}

/** What pressing the button will do, and what it will leave alone. */
export function ResumePlan({ run }: { run: string[] }): ReactNode {
  const t = useTranslations("resume.plan");
  const batch = useTranslations("batch.resume");
  const separator = useTranslations("common")("listSeparator");
  const all = useTranslator();
  const amount = useCapAmount();
  const { decision, job, hasRunner } = useDecisionPage();
  const sending = job.stages.flatMap(({ name, kind }) => (kind === "external" && run.includes(name) ? [name] : []));
  const refs = mainRun(decision)?.effects.flatMap(({ stage, ref }) => (ref && sending.includes(stage) ? [ref] : []));
  const capsLeft = CAPS.flatMap((cap) => {
    const { used, limit } = decision.caps[cap];
    return limit === null
      ? []
      : [t(`left.${cap}`, { left: amount(cap, Math.max(0, limit - used)), limit: amount(cap, limit) })];
  });
  const way = isByHand(job.resumeWay, hasRunner) ? "by_hand" : job.resumeWay;
  const bySource = useConnectorWords()(useConnectors()(way)?.resume?.once);
  const note = way === "webhook" ? t("webhook") : way === "by_hand" ? t("by_hand") : bySource;
  const wrapped = job.runner?.kind === "wrapped";
  const wholeCommand = job.stages.length === 1 || (wrapped && run.length === job.stages.length);
  const batches = run.flatMap((name) => decision.items.filter((items) => items.stage === name && skipsDone(items)));

  /** "Nothing" is said only where the stages mark what sends, and none of those will run. */
  function whatIsSent(): string {
    const hasOnlyLists = sending.every((name) => batches.some(({ stage }) => stage === name));
    if (batches.length > 0 && (wholeCommand || (sending.length > 0 && hasOnlyLists))) return batch("rest");
    if (wholeCommand) return t(mainRun(decision) ? "wholeCommandAgain" : "wholeCommand");
    const senders = { stages: wordStages(all, sending, MOST_SENDERS), period: decision.period };
    if (sending.length > 0) return sending.length > 1 ? all("graph.resume.sentBy", senders) : t("sentBy", senders);
    return t(!wrapped && job.stages.some(({ kind }) => kind === "external") ? "nothingSent" : "noneMarked");
  }

  return (
    <>
      {batches.map((items) => (
        <ResumeItems key={items.stage} items={items} named={batches.length > 1} />
      ))}
      <PlannedStages run={run} />
      <Facts>
        <Fact label={t("sent")}>
          <span className="block">{whatIsSent()}</span>
          {!wholeCommand && wrapped && <span className="block">{t("fromTopUnlessSkips")}</span>}
          {[...new Set(refs)].slice(0, MOST_DESTINATIONS).map((ref) => (
            <span key={ref} className="block text-xs">
              <Reference text={ref} />
            </span>
          ))}
        </Fact>
        <Fact label={t("caps")}>{capsLeft.join(separator) || t("noCaps")}</Fact>
      </Facts>
      <AgentStatus job={job} hasRunner={hasRunner} />
      {note && <p className="text-sm text-muted">{note}</p>}
    </>
  );
}
