import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Badge, type Tone } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Time, useDuration } from "@/components/ui/time";
import type { ExecutionView, NodeView, RunEvidence, WorkflowView } from "@/lib/connectors/n8n/views";
import { sourcePath, type JobSource } from "@/lib/protocol/sources";
import { WorkflowFacts } from "./workflows";

const STATUSES = ["new", "running", "waiting", "success", "error", "crashed", "canceled", "gone"] as const;
const NOT_ENDED: readonly string[] = STATUSES.slice(0, 3);
/** None is green: n8n's word is not proof. */
const TONES: Record<NodeView["state"], Tone> = {
  finished: "tone-gray",
  failed: "tone-red",
  cut_off: "tone-amber",
  withheld: "tone-amber",
};

function ExecutionLine({ id, status, startedAt, retryOf }: ExecutionView & Partial<RunEvidence>): ReactNode {
  const t = useTranslations("n8n");
  return (
    <p className="flex flex-wrap items-baseline gap-x-2.5">
      <span className="font-medium">{t("evidence.execution", { id: String(id) })}</span>
      <span>{t(`status.${STATUSES.find((each) => each === status) ?? "unknown"}`)}</span>
      {retryOf && <span className="text-muted">{t("evidence.retryOf", { id: String(retryOf) })}</span>}
      <span className="text-xs text-muted">
        <Time at={startedAt} />
      </span>
    </p>
  );
}

function NodeRow({ node: { name, state, startedAt, milliseconds, times, error } }: { node: NodeView }): ReactNode {
  const t = useTranslations("n8n");
  const duration = useDuration();
  return (
    <li className="space-y-1 px-3 py-2">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <Badge tone={TONES[state]}>{t(`node.${state}`)}</Badge>
        <span className="min-w-0 grow font-medium">{name}</span>
        <span className="flex flex-wrap gap-x-2.5 text-xs text-muted">
          {times > 1 && <span>{t("evidence.times", { count: times })}</span>}
          {startedAt && <Time at={startedAt} withSeconds />}
          <span>{duration(milliseconds / 1000)}</span>
        </span>
      </div>
      {error && <p className="font-mono text-xs">{error}</p>}
    </li>
  );
}

function ExecutionNodes({ execution }: { execution: RunEvidence }): ReactNode {
  const t = useTranslations("n8n.evidence");
  const { nodes, status, expired } = execution;
  return (
    <div className="space-y-1.5">
      <ExecutionLine {...execution} />
      {nodes?.length ? (
        <ol className="divide-y divide-line rounded-lg border border-line">
          {nodes.map((node) => (
            <NodeRow key={node.name} node={node} />
          ))}
        </ol>
      ) : (
        <p className="text-muted">{t(expired ? "expired" : NOT_ENDED.includes(status) ? "notEnded" : "noNodes")}</p>
      )}
    </div>
  );
}

export function N8nEvidence({ source }: { source: JobSource }): ReactNode {
  const t = useTranslations("n8n.evidence");
  const { job, decision } = useDecisionPage();
  const label = useTranslations("n8n")("workflows");
  const workflow = source.evidence.job as WorkflowView | null;
  if (!workflow) return null;
  const executions = (Object.values(source.evidence.runs) as RunEvidence[]).sort((a, b) => b.id - a.id);
  const from = Date.parse(decision.dueAt ?? decision.runs[0]?.startedAt ?? decision.since);
  const fromEditor = workflow.fromEditor.filter(({ startedAt }) => Date.parse(startedAt) >= from);
  const workflowsLink = (
    <Link href={sourcePath(source)} className={buttonClass({ size: "small" })}>
      {label}
    </Link>
  );
  return (
    <Card title={t("title")} aside={workflowsLink}>
      <div className="space-y-4 text-sm">
        <WorkflowFacts job={job.name} stages={job.stages} workflow={workflow} />
        {fromEditor.length > 0 && (
          <Notice tone="tone-amber" title={t("fromEditor")}>
            <p>{t("fromEditorBody")}</p>
            {fromEditor.map((execution) => (
              <ExecutionLine key={execution.id} {...execution} />
            ))}
          </Notice>
        )}
        {executions.map((execution) => (
          <ExecutionNodes key={execution.id} execution={execution} />
        ))}
        {executions.length === 0 && <p className="text-muted">{t("none")}</p>}
      </div>
    </Card>
  );
}
