import { LoaderCircle, SquareTerminal } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { RunReason } from "@/components/decision/period-words";
import { logSnippet } from "@/components/jobs/snippets";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { LastLines } from "@/components/ui/last-lines";
import { mainRun } from "@/lib/protocol/periods";
import type { OutputView } from "@/lib/protocol/probes";

function FetchOutput({ output: { status, agent } }: { output: OutputView }): ReactNode {
  const t = useTranslations("decision.output");
  const { decision, job } = useDecisionPage();
  const online = !!job.agent?.online;
  const answered = status === "none" || status === "failed";
  const fetching = status === "waiting" && online;
  const ask = (): Promise<unknown> =>
    callApi("POST", "/probe-requests", { job: job.name, period: decision.period, output: true });

  function words(): string {
    if (status === "fetched") return t("empty");
    if (answered) return t(status, { agent: agent ?? "" });
    if (!online) return t("noAgent");
    return t(fetching ? "waiting" : "onHost", { agent: job.agent?.name ?? "" });
  }

  return (
    <div className="space-y-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        {online && status !== "fetched" && (
          <ActionButton action={ask}>
            {fetching ? <LoaderCircle className="animate-spin" /> : <SquareTerminal />}
            {t(answered ? "askAgain" : "show")}
          </ActionButton>
        )}
        <p role="status" className="min-w-0 flex-1 basis-60 text-sm text-muted">
          {words()}
        </p>
      </div>
      {(answered || (!online && status !== "fetched")) && (
        <CodeBlock label={t("onTheHost")} text={logSnippet(job.name, decision.period)} />
      )}
    </div>
  );
}

/** The error comes first: the end of what the stopped run printed, or the way to get it. */
export function RunOutput(): ReactNode {
  const t = useTranslations("decision.output");
  const { decision, records, output, hasRunner, source } = useDecisionPage();
  const canAct = useHasRole("responder");
  const run = mainRun(decision);
  if (!run) return null;
  const log = records.find(({ runId, report, voided }) => runId === run.runId && report.log && !voided)?.report.log;
  const text = log || output?.text;
  // A source shows its own evidence, and only a runner keeps output on its host.
  if (!text && (source || !hasRunner)) return null;

  const facts = (
    <p className="flex min-w-0 flex-wrap gap-x-3 text-sm wrap-anywhere text-muted">
      {run.exitCode !== null && (
        <span className="font-medium text-ink">{t("exitCode", { code: String(run.exitCode) })}</span>
      )}
      {run.host && <span>{t("host", { host: run.host })}</span>}
    </p>
  );
  return (
    <Card title={t("title")} aside={facts}>
      {hasRunner && run.reason && (
        <p className="mb-2.5 line-clamp-3 text-sm wrap-anywhere">
          <RunReason run={run} />
        </p>
      )}
      {text ? <LastLines text={text} /> : output && <FetchOutput output={output} />}
      {!text && !canAct && <p className="text-sm text-muted">{t("needsResponder")}</p>}
    </Card>
  );
}
