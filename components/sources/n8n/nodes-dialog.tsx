import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { CheckField, SelectField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import type { WorkflowView } from "@/lib/connectors/n8n/views";
import { STAGE_KINDS, type Stage } from "@/lib/rules/decision/stages";

interface Props {
  job: string;
  stages: Stage[];
  workflow: WorkflowView;
}

export function NodesDialog({ job, stages, workflow: { line, confirmed, emptyIsFine } }: Props): ReactNode {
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
          defaultValue={stages.find((stage) => stage.name === name)?.kind ?? "save"}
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
