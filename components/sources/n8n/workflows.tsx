import { Workflow } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { CheckField, SelectField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { N8nDetails, WorkflowView } from "@/lib/connectors/n8n/views";
import { jobPath } from "@/lib/protocol/links";
import type { PolledSourceView } from "@/lib/protocol/sources";
import { STAGE_KINDS, type Stage } from "@/lib/rules/decision/stages";

interface Props {
  job: string;
  stages: Stage[];
  workflow: WorkflowView;
}

function NodesDialog({ job, stages, workflow: { line, confirmed, staysOneStage, emptyIsFine } }: Props): ReactNode {
  const t = useTranslations("n8n.confirm");
  const kindWord = useTranslations("states.kind");
  if (!useHasRole("responder") || !line) return null;

  const confirm = (values: FormValues): Promise<unknown> =>
    callApi("POST", `/jobs/${encodeURIComponent(job)}/nodes`, {
      line: values.line,
      kinds: line.nodes.map((_, at) => values[`kind${at}`]),
      emptyIsFine: "emptyIsFine" in values,
    });
  return (
    <FormDialog
      // An edit in n8n closes it, so that no choice carries over to a node that the person has not seen.
      key={line.id}
      trigger={<Button size="small">{t(confirmed ? "again" : "open")}</Button>}
      title={t("title")}
      description={t("description")}
      submitLabel={t("submit")}
      onSubmit={confirm}
    >
      <input type="hidden" name="line" value={line.id} />
      {line.nodes.map(({ name, type }, at) => (
        <SelectField
          key={name}
          label={name}
          hint={type.slice(type.lastIndexOf(".") + 1)}
          name={`kind${at}`}
          defaultValue={(!staysOneStage && stages.find((stage) => stage.name === name)?.kind) || "save"}
          options={STAGE_KINDS.map((kind) => [kind, kindWord(kind)])}
        />
      ))}
      <CheckField
        label={t("emptyIsFine")}
        hint={t("emptyIsFineHint")}
        name="emptyIsFine"
        defaultChecked={emptyIsFine}
      />
    </FormDialog>
  );
}

/** What kind of resume a workflow allows, and the way to confirm its nodes. */
export function WorkflowFacts(props: Props): ReactNode {
  const t = useTranslations("n8n");
  const { line, confirmed, staysOneStage, active, noSchedule } = props.workflow;
  const shape = !line ? "oneStage" : confirmed ? "confirmed" : "unconfirmed";
  return (
    <div className="space-y-2 text-sm">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Badge tone={shape === "unconfirmed" ? "tone-amber" : "tone-gray"}>{t(`shape.${shape}`)}</Badge>
        <NodesDialog {...props} />
      </div>
      <p className="text-muted">{t(`about.${line && staysOneStage ? "staysOneStage" : shape}`)}</p>
      {!active && noSchedule !== "no_trigger" && <Notice tone="tone-amber">{t("inactive")}</Notice>}
    </div>
  );
}

export function Workflows({ source }: { source: PolledSourceView }): ReactNode {
  const t = useTranslations("n8n");
  const { workflows } = source as PolledSourceView & N8nDetails;
  return (
    <Card flush title={t("workflows")}>
      {workflows.length === 0 && (
        <EmptyState icon={Workflow} title={t("empty.title")}>
          {t("empty.body")}
        </EmptyState>
      )}
      <ul>
        {workflows.map(({ job, stages, ...workflow }) => (
          <li key={job} className="space-y-2 border-t border-line px-4 py-3">
            <Link href={jobPath(job)} className="link font-medium underline">
              {job}
            </Link>
            <WorkflowFacts {...{ job, stages, workflow }} />
            {workflow.noSchedule && <p className="text-sm text-muted">{t(`noSchedule.${workflow.noSchedule}`)}</p>}
          </li>
        ))}
      </ul>
    </Card>
  );
}
