import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Card } from "@/components/ui/card";
import { Notice } from "@/components/ui/notice";
import type { RunEvidence, WorkflowView } from "@/lib/connectors/n8n/views";
import type { JobSource } from "@/lib/protocol/sources";
import { ExecutionLine, ExecutionNodes } from "./execution-nodes";
import { WorkflowFacts } from "./workflow-facts";
import { WorkflowsLink } from "./workflows-link";

export function N8nEvidence({ source }: { source: JobSource }): ReactNode {
  const t = useTranslations("n8n.evidence");
  const { job, decision } = useDecisionPage();
  const workflow = source.evidence.job as WorkflowView | null;
  if (!workflow) return null;
  const executions = (Object.values(source.evidence.runs) as RunEvidence[]).sort((a, b) => b.id - a.id);
  const from = Date.parse(decision.dueAt ?? decision.runs[0]?.startedAt ?? decision.since);
  const fromEditor = workflow.fromEditor.filter(({ startedAt }) => Date.parse(startedAt) >= from);
  return (
    <Card title={t("title")} aside={<WorkflowsLink source={source} />}>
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
