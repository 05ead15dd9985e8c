import { ArrowUp, ChevronRight, Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { Suspense, useState, type ReactNode } from "react";
import { StageGraph } from "@/components/periods/stage-graph/stage-graph";
import { kindLooks } from "@/components/periods/stage-graph/looks";
import { Button } from "@/components/ui/button";
import { CheckField, ChoiceField, ErrorsAt, TextField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form";
import { useTranslator } from "@/components/ui/preferences-context";
import { wordFew } from "@/lib/i18n/word-stages";
import { wordStage } from "@/lib/i18n/word-statement";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { MOST_STAGES, names, REPEAT_SAFE_GROUNDS, STAGE_KINDS } from "@/lib/rules/decision/stages";
import type { DraftProps } from "./draft";
import { downstreamOf, movedUp, needsAt, stagesOf, withNeeds, without, writes, type StageDraft } from "./stage-drafts";
import { EditKindsDialog } from "./stage-kinds";

/** The form is part of every visit to a job's page, so a longer list waits until it is asked for. */
const ROWS_AT_FIRST = 20;
/** For fewer stages, their own rows are quicker than a dialog. */
const FEWEST_FOR_DIALOG = 6;

interface RowProps {
  stages: StageDraft[];
  at: number;
  /** A source defines the names and the needs. */
  fixed: boolean;
  onChange: (stages: StageDraft[]) => void;
}

function StageRow({ stage, stages, at, fixed, onChange }: RowProps & { stage: StageDraft }): ReactNode {
  const t = useTranslator();
  const change = (changed: Partial<StageDraft>): void => onChange(stages.with(at, { ...stage, ...changed }));
  return (
    <div className="grid min-w-0 flex-1 grid-cols-2 gap-2 sm:grid-cols-[1fr_1fr_1.6fr] max-sm:*:nth-3:col-span-2">
      {fixed ? (
        <p className="self-end py-2 text-sm font-medium wrap-anywhere">{stage.name}</p>
      ) : (
        <TextField
          label={t("jobForm.stages.name")}
          path={`stages.${at}.name`}
          required
          value={stage.name}
          onChange={(event) => change({ name: event.target.value })}
        />
      )}
      {/* A ground for repeating was given for one kind of stage, so it goes when the kind changes. */}
      <ChoiceField
        label={t("jobForm.stages.kind")}
        value={stage.kind}
        choices={STAGE_KINDS}
        word={(kind) => t(`states.kind.${kind}`)}
        onChange={(kind) => change({ kind, repeatSafe: undefined })}
      />
      {writes(stage) && (
        <ChoiceField
          label={t("jobForm.stages.repeatSafe")}
          path={`stages.${at}.repeatSafe`}
          value={stage.repeatSafe ?? "no"}
          choices={["no", ...REPEAT_SAFE_GROUNDS]}
          word={(ground) => t(`jobForm.stages.ground.${ground}`)}
          onChange={(ground) => change({ repeatSafe: ground === "no" ? undefined : ground })}
        />
      )}
    </div>
  );
}

function StageNeeds({ stages, at, fixed, onChange }: RowProps): ReactNode {
  const t = useTranslator();
  const [open, setOpen] = useState(false);
  const needs = needsAt(stages, at);
  const nameAt = (index: number): string =>
    wordStage(t, stages[index]?.name ?? "") || t("graph.form.unnamed", { number: index + 1 });
  const words =
    needs.length > 0 ? t("graph.needs", { stages: wordFew(t, needs.map(nameAt), 3) }) : t("graph.form.needsNothing");
  if (fixed) return <p className="text-xs text-muted wrap-anywhere">{words}</p>;

  const downstream = open ? downstreamOf(stages, at) : [];
  const toggle = (other: number): void =>
    onChange(withNeeds(stages, at, needs.includes(other) ? needs.filter((need) => need !== other) : [...needs, other]));
  return (
    <>
      <Button
        variant="quiet"
        size="small"
        className="group mt-0.5 -ml-2 text-left font-normal wrap-anywhere"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className="size-3.5 group-aria-expanded:rotate-90" />
        {words}
      </Button>
      {open && (
        <fieldset className="min-w-0 rounded-lg bg-sunken px-3 py-2">
          <legend className="float-left mb-1 w-full text-xs text-muted">{t("graph.form.chooseNeeds")}</legend>
          <div className="grid max-h-64 w-full gap-x-4 overflow-y-auto p-1 sm:grid-cols-2">
            {[...stages.keys()].toSpliced(at, 1).map((other) => (
              <CheckField
                key={other}
                className="wrap-anywhere has-disabled:text-muted"
                label={nameAt(other)}
                hint={downstream.includes(other) && t("graph.form.waitsForThis")}
                disabled={downstream.includes(other)}
                checked={needs.includes(other)}
                onChange={() => toggle(other)}
              />
            ))}
          </div>
        </fieldset>
      )}
      <ErrorsAt path={`stages.${at}.needs`} label={t("jobForm.stages.numbered", { number: at + 1 })} />
    </>
  );
}

function RowButtons({ stages, at, onChange }: RowProps): ReactNode {
  const t = useTranslator();
  return (
    <div className="flex max-sm:flex-col">
      <Button
        variant="quiet"
        aria-label={t("jobForm.stages.moveUp")}
        className="disabled:invisible"
        disabled={at === 0}
        onClick={() => onChange(movedUp(stages, at))}
      >
        <ArrowUp />
      </Button>
      <Button
        variant="quiet"
        aria-label={t("jobForm.stages.remove")}
        className="disabled:invisible"
        disabled={stages.length === 1}
        onClick={() => onChange(without(stages, at))}
      >
        <Trash2 />
      </Button>
    </div>
  );
}

/** Shows what an edit has made of the graph, whenever each stage has a name of its own. */
function Preview({ drafts }: { drafts: StageDraft[] }): ReactNode {
  const t = useTranslator();
  const stages = stagesOf(drafts);
  if (new Set(["", ...names(stages)]).size <= stages.length || isLine(stages)) return null;
  return (
    <div className="rounded-lg border border-line p-4">
      {/* Without this, the form would lose keys while the drawing's code loads. */}
      <Suspense>
        <StageGraph label={t("jobForm.stages.title")} stages={stages} looksOf={(stage) => kindLooks(t, stage)} />
      </Suspense>
    </div>
  );
}

/** `system` names the source that defines the stages, if one does. */
export function StageFields({ draft: { stages }, edit, system }: DraftProps & { system?: string }): ReactNode {
  const t = useTranslations();
  const [whole, setWhole] = useState(false);
  const [edited, setEdited] = useState(false);
  const shown = whole ? stages : stages.slice(0, ROWS_AT_FIRST);

  function onChange(changed: StageDraft[]): void {
    setEdited(true);
    edit({ stages: changed });
  }

  function add(): void {
    setWhole(true);
    onChange([...stages, { name: "", kind: "save" }]);
  }

  return (
    <FormSection
      title={t("jobForm.stages.title")}
      lead={system ? t("graph.form.fromSource", { system }) : t("jobForm.stages.lead")}
    >
      {stages.length >= FEWEST_FOR_DIALOG && <EditKindsDialog stages={stages} onChange={onChange} />}
      <div className="space-y-3">
        {shown.map((stage, at) => {
          const row = { stages, at, fixed: !!system, onChange };
          return (
            <div
              key={at}
              role="group"
              aria-label={system ? stage.name : t("jobForm.stages.numbered", { number: at + 1 })}
              className="max-sm:border-b max-sm:border-line max-sm:pb-3"
            >
              <div className="flex items-end gap-1">
                <StageRow stage={stage} {...row} />
                {!system && <RowButtons {...row} />}
              </div>
              {stages.length > 1 && <StageNeeds {...row} />}
            </div>
          );
        })}
      </div>
      <ErrorsAt path="stages" label={t("jobForm.stages.title")} />
      <div className="flex flex-wrap gap-2 empty:hidden">
        {stages.length > ROWS_AT_FIRST && (
          <Button aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? t("common.showFewer") : t("graph.form.showAll", { count: stages.length })}
          </Button>
        )}
        {!system && (
          <Button icon={Plus} disabled={stages.length >= MOST_STAGES} onClick={add}>
            {t("jobForm.stages.add")}
          </Button>
        )}
      </div>
      {edited && !system && <Preview drafts={stages} />}
    </FormSection>
  );
}
