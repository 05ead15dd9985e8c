import { clsx } from "clsx";
import { Play, Recycle } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ResumeItems } from "@/components/decision/items/resume-items";
import { isByHand } from "@/components/decision/resume-ways";
import { useCapAmount } from "@/components/decision/use-cap-amount";
import { AgentStatus } from "@/components/jobs/agent-status";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { useConnectors, useConnectorWords } from "@/components/shell/connectors";
import { Badge } from "@/components/ui/badge";
import { Fact, Facts } from "@/components/ui/facts";
import { Reference } from "@/components/ui/linked-text";
import { mainRun } from "@/lib/protocol/periods";
import { skipsDone } from "@/lib/rules/decision/judge-items";

const CAPS = ["resumes", "durationSeconds", "costUsd"] as const;
const MOST_DESTINATIONS = 3;

/** What pressing the button will do, and what it will leave alone. */
export function ResumePlan({ fromStage }: { fromStage: string }): ReactNode {
  const t = useTranslations("resume.plan");
  const batch = useTranslations("batch.resume");
  const separator = useTranslations("common")("listSeparator");
  const stageName = useStageName();
  const amount = useCapAmount();
  const { decision, job, hasRunner } = useDecisionPage();
  const start = job.stages.findIndex(({ name }) => name === fromStage);
  const sending = job.stages.slice(start).flatMap(({ name, kind }) => (kind === "external" ? [name] : []));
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
  const wholeCommand = job.stages.length === 1 || (wrapped && start === 0);
  const batches = job.stages
    .slice(start)
    .flatMap(({ name }) => decision.items.filter((items) => items.stage === name && skipsDone(items)));

  /** "Nothing" is said only where the stages mark what sends, and none of those will run. */
  function whatIsSent(): string {
    const hasOnlyLists = sending.every((name) => batches.some(({ stage }) => stage === name));
    if (batches.length > 0 && (wholeCommand || (sending.length > 0 && hasOnlyLists))) return batch("rest");
    if (wholeCommand) return t(mainRun(decision) ? "wholeCommandAgain" : "wholeCommand");
    if (sending.length > 0)
      return t("sentBy", { stages: sending.map(stageName).join(separator), period: decision.period });
    return t(!wrapped && job.stages.some(({ kind }) => kind === "external") ? "nothingSent" : "noneMarked");
  }

  return (
    <>
      {batches.map((items) => (
        <ResumeItems key={items.stage} items={items} named={batches.length > 1} />
      ))}
      <ol
        aria-label={t("stages")}
        className="divide-y divide-line overflow-hidden rounded-lg border border-line text-sm"
      >
        {job.stages.map(({ name, kind }, index) => (
          <li
            key={name}
            className={clsx(
              "flex items-center justify-between gap-3 px-3 py-1.5",
              index < start ? "text-muted" : "font-medium",
            )}
          >
            <span className="min-w-0">{stageName(name)}</span>
            {index < start ? (
              <Badge icon={Recycle}>{t("reused")}</Badge>
            ) : (
              <Badge tone="tone-blue" icon={Play}>
                {t(
                  decision.repeatStages.includes(name)
                    ? "repeats"
                    : kind === "external"
                      ? "sends"
                      : kind === "save" && job.stages.length > 1
                        ? "saves"
                        : "runs",
                )}
              </Badge>
            )}
          </li>
        ))}
      </ol>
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
