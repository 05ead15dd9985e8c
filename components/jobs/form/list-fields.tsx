import { ArrowUp, Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ChoiceField, ErrorsAt, TextField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form";
import { isWriting, REPEAT_SAFE_GROUNDS, STAGE_KINDS, type Stage } from "@/lib/rules/decision/stages";
import type { CustomCheck } from "@/lib/rules/decision/types";
import type { DraftProps } from "./draft";

function StageRow({
  stage,
  path,
  onChange,
}: {
  stage: Stage;
  path: string;
  onChange: (stage: Stage) => void;
}): ReactNode {
  const t = useTranslations("jobForm.stages");
  const kindName = useTranslations("states.kind");
  return (
    <div className="grid min-w-0 flex-1 grid-cols-2 gap-2 sm:grid-cols-[1fr_1fr_1.6fr] max-sm:*:nth-3:col-span-2">
      <TextField
        label={t("name")}
        path={`${path}.name`}
        required
        value={stage.name}
        onChange={(event) => onChange({ ...stage, name: event.target.value })}
      />
      {/* A ground for repeating was given for one kind of stage, so it goes when the kind changes. */}
      <ChoiceField
        label={t("kind")}
        value={stage.kind}
        choices={STAGE_KINDS}
        word={kindName}
        onChange={(kind) => onChange({ name: stage.name, kind })}
      />
      {isWriting(stage) && (
        <ChoiceField
          label={t("repeatSafe")}
          path={`${path}.repeatSafe`}
          value={stage.repeatSafe ?? "no"}
          choices={["no", ...REPEAT_SAFE_GROUNDS]}
          word={(ground) => t(`ground.${ground}`)}
          onChange={(ground) => onChange({ ...stage, repeatSafe: ground === "no" ? undefined : ground })}
        />
      )}
    </div>
  );
}

export function StageFields({ draft: { stages }, edit }: DraftProps): ReactNode {
  const t = useTranslations("jobForm.stages");
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <div className="space-y-3">
        {stages.map((stage, index) => (
          <div
            key={index}
            role="group"
            aria-label={t("numbered", { number: index + 1 })}
            className="flex items-end gap-1 max-sm:border-b max-sm:border-line max-sm:pb-3"
          >
            <StageRow
              stage={stage}
              path={`stages.${index}`}
              onChange={(changed) => edit({ stages: stages.with(index, changed) })}
            />
            <div className="flex max-sm:flex-col">
              <Button
                variant="quiet"
                aria-label={t("moveUp")}
                className="disabled:invisible"
                disabled={index === 0}
                onClick={() => edit({ stages: stages.toSpliced(index, 1).toSpliced(index - 1, 0, stage) })}
              >
                <ArrowUp />
              </Button>
              <Button
                variant="quiet"
                aria-label={t("remove")}
                className="disabled:invisible"
                disabled={stages.length === 1}
                onClick={() => edit({ stages: stages.toSpliced(index, 1) })}
              >
                <Trash2 />
              </Button>
            </div>
          </div>
        ))}
      </div>
      <ErrorsAt path="stages" label={t("title")} />
      <Button icon={Plus} onClick={() => edit({ stages: [...stages, { name: "", kind: "save" }] })}>
        {t("add")}
      </Button>
    </FormSection>
  );
}

export function CheckFields({ draft: { checks }, edit }: DraftProps): ReactNode {
  const t = useTranslations("jobForm.checks");
  const change = (index: number, check: CustomCheck): void => edit({ checks: checks.with(index, check) });
  // Never an earlier question's ID, or its answer would pass for this one's.
  const add = (): void => edit({ checks: [...checks, { id: Date.now().toString(36), question: "" }] });
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      {checks.map((check, index) => (
        <div key={check.id} className="flex items-end gap-1">
          <div className="grid min-w-0 flex-1 gap-2 sm:grid-cols-2">
            <TextField
              label={t("question")}
              path={`checks.${index}.question`}
              required
              maxLength={300}
              value={check.question}
              onChange={(event) => change(index, { ...check, question: event.target.value })}
            />
            <TextField
              label={t("howToCheck")}
              path={`checks.${index}.howToCheck`}
              value={check.howToCheck ?? ""}
              onChange={(event) => change(index, { ...check, howToCheck: event.target.value })}
            />
          </div>
          <Button variant="quiet" aria-label={t("remove")} onClick={() => edit({ checks: checks.toSpliced(index, 1) })}>
            <Trash2 />
          </Button>
        </div>
      ))}
      <ErrorsAt path="checks" label={t("title")} />
      <Button icon={Plus} onClick={add}>
        {t("add")}
      </Button>
    </FormSection>
  );
}
