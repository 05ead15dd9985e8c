import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { RefusalCause } from "@/components/decision/period-words";
import { RunRecord } from "@/components/decision/run-record";
import { useDecisionPage } from "@/components/periods/decision-context";
import { StageStrip } from "@/components/periods/stage-graph/stage-strip";
import { useHasRole } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi, withQuery } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure, ShortList } from "@/components/ui/disclosure";
import { TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { FailureNotice } from "@/components/ui/notice";
import { Time, useDuration, Byline } from "@/components/ui/time";
import { useApiRead } from "@/components/ui/use-api";
import { decisionPath } from "@/lib/protocol/links";
import { LATEST_RUNS, type DecisionView, type RunView } from "@/lib/protocol/periods";

function MoveRunDialog({ runId }: { runId: string }): ReactNode {
  const t = useTranslations("history.move");
  const router = useRouter();
  const { job, period } = useDecisionPage().decision;

  async function move({ toPeriod = "", reason }: FormValues): Promise<void> {
    await callApi("POST", "/runs/move", { job, period, runId, toPeriod, reason });
    router.push(decisionPath(job, toPeriod.trim()));
  }

  return (
    <FormDialog
      trigger={<Button size="small">{t("open")}</Button>}
      title={t("title")}
      description={t("description")}
      onSubmit={move}
    >
      <TextField label={t("toPeriod")} hint={t("toPeriodHint", { period })} name="toPeriod" required />
      <TextArea label={t("reason")} name="reason" required />
    </FormDialog>
  );
}

function RunEntry({ run }: { run: RunView }): ReactNode {
  const t = useTranslations();
  const duration = useDuration();
  const canMove = useHasRole("responder") && run.periodInferred;
  const log = useDecisionPage().records.find(({ runId, report }) => runId === run.runId && report.log)?.report.log;
  const summary = (
    <>
      <StageStrip stages={run.stages} />
      <span className="font-medium">{t(`states.runStatus.${run.status}`)}</span>
      {run.orderId && <Badge>{t("history.runs.resume")}</Badge>}
      {run.replaced && <Badge hollow>{t("history.runs.replaced")}</Badge>}
      {run.periodInferred && <Badge hollow>{t("history.runs.inferred")}</Badge>}
      {log && <Badge>{t("history.runs.log")}</Badge>}
      <span className="text-xs text-muted sm:ml-auto">
        {run.durationSeconds !== null && `${duration(run.durationSeconds)} · `}
        <Time at={run.startedAt ?? run.lastSeenAt} />
      </span>
    </>
  );
  return (
    <Disclosure summary={summary}>
      <RunRecord run={run} />
      {log && <CodeBlock label={t("history.runs.log")} text={log} />}
      {canMove && <MoveRunDialog runId={run.runId} />}
    </Disclosure>
  );
}

const RUNS_PER_STEP = 100;

/** The period's runs of one sort, newest first. Where the page lacks some, `more` offers them in steps. */
function useRuns(sort: "worked" | "refused"): { runs: RunView[]; more: ReactNode } {
  const t = useTranslations("history.runs");
  const { decision, otherRuns } = useDecisionPage();
  const [steps, setSteps] = useState(0);
  const ofSort = ({ runs }: DecisionView): RunView[] =>
    runs.filter(({ status }) => (status === "refused") === (sort === "refused")).reverse();
  const sent = ofSort(decision);
  const total = sent.length + (otherRuns?.[sort] ?? 0);
  const lacksSome = total > sent.length;
  const path = withQuery("/decision", { job: decision.job, period: decision.period });
  // A further step reads again, so that it also retries after a failure.
  const asOf = `${decision.version} ${total} ${steps}`;
  const { data, failure } = useApiRead<DecisionView>(lacksSome && steps > 0 ? path : null, { asOf, typed: false });
  if (!lacksSome) return { runs: sent, more: null };

  const runs = data ? ofSort(data).slice(0, steps * RUNS_PER_STEP) : sent.slice(0, LATEST_RUNS);
  const more = (
    <div className="mt-1.5 flex flex-wrap items-center gap-x-3">
      <span className="text-xs text-muted">{t("latest", { shown: runs.length, total })}</span>
      {runs.length < total && (
        <Button variant="quiet" size="small" busy={steps > 0 && !data && !failure} onClick={() => setSteps(steps + 1)}>
          {t("older")}
        </Button>
      )}
      <FailureNotice failure={failure ?? null} className="w-full" />
    </div>
  );
  return { runs, more };
}

export function Runs(): ReactNode {
  const t = useTranslations("history.runs");
  const { runs, more } = useRuns("worked");
  if (runs.length === 0) return null;
  return (
    <Card title={t("title")}>
      {runs.map((run) => (
        <RunEntry key={run.runId} run={run} />
      ))}
      {more}
    </Card>
  );
}

export function RefusedStarts(): ReactNode {
  const t = useTranslations("decision.refused");
  const { runs, more } = useRuns("refused");
  if (runs.length === 0) return null;
  return (
    <Card title={t("title")} aside={<span className="text-xs text-muted">{t("lead")}</span>}>
      <ShortList items={runs} shown={more ? runs.length : 3} className="space-y-2 text-sm">
        {(run) => (
          <li key={run.runId}>
            <p>
              <RefusalCause run={run} />
            </p>
            <Byline name={run.host ?? run.runId} at={run.lastSeenAt} />
          </li>
        )}
      </ShortList>
      {more}
    </Card>
  );
}
