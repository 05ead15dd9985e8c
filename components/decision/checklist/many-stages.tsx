import { ListChecks } from "lucide-react";
import { useState, type ReactNode } from "react";
import { FindingsGlance } from "@/components/decision/findings/assistant-findings";
import { FindingSummary } from "@/components/decision/findings/finding-list";
import { hostFindings } from "@/components/decision/findings/host-findings";
import { SaveKindsDialog } from "@/components/jobs/form/stage-kinds";
import { useDecisionPage, versionedKey } from "@/components/periods/decision-context";
import { needsAttention, progressLook } from "@/components/periods/stage-graph/looks";
import { StagePicker } from "@/components/periods/stage-graph/stage-picker";
import { useStagesSystem } from "@/components/shell/connectors";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Dialog } from "@/components/ui/dialog";
import { SelectField, TextArea, type Option } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { DialogForm } from "@/components/ui/form-dialog";
import { useTranslator } from "@/components/ui/preferences-context";
import type { ChecklistItemView, DecisionView } from "@/lib/protocol/periods";
import { doneItem } from "@/lib/rules/decision/checklist";
import { ITEM_ANSWERS } from "@/lib/rules/decision/items";
import type { StageMark } from "@/lib/rules/decision/types";

/** With more questions about one stage each, the list is folded and they can be answered together. */
const MOST_ONE_BY_ONE = 8;
const MOST_SINGLED_OUT = 4;

type AskedStage = StageMark & Pick<ChecklistItemView, "item" | "answer">;

/** The stages of which the checklist asks whether they are done. */
function askedStages({ stages, checklist }: DecisionView): AskedStage[] {
  const entries = new Map(checklist.map((entry) => [entry.item, entry]));
  return stages.flatMap((stage) => {
    const entry = entries.get(doneItem(stage.name));
    return entry ? { ...stage, item: entry.item, answer: entry.answer } : [];
  });
}

/** The questions that a long checklist can leave out of sight: none about where it stopped, or that keeps it from resuming. */
export function foldableItems(decision: DecisionView): Set<string> {
  const asked = askedStages(decision);
  if (asked.length <= MOST_ONE_BY_ONE) return new Set();
  const { handOffCauses, disagreements } = decision.gate;
  const singledOut = [asked.filter(needsAttention), handOffCauses, disagreements].flatMap((entries) =>
    entries.slice(0, MOST_SINGLED_OUT).map(({ item }) => item),
  );
  return new Set(asked.map(({ item }) => item).filter((item) => !singledOut.includes(item)));
}

function AnswerManyForm(): ReactNode {
  const t = useTranslator();
  const { decision } = useDecisionPage();
  const findings = hostFindings(decision.probes);
  const stages = askedStages(decision);
  // The answers as the person saw them, so that a colleague's later one is not replaced.
  const [selection, setSelection] = useState<AskedStage[]>([]);
  const select = (names: string[]): void =>
    setSelection(names.flatMap((name) => [...selection, ...stages].find((stage) => stage.name === name) ?? []));

  function answerAll({ answer, note }: FormValues): Promise<unknown> {
    const [first, ...also] = selection.map(({ item, answer: expect }) => ({ item, expect }));
    return callApi("POST", "/answers", { ...versionedKey(decision), ...first, also, answer, note });
  }

  const answers = ITEM_ANSWERS.map((answer): Option => [answer, t(`graph.questions.${answer}`)]);
  const sortOf = (stage: AskedStage): string =>
    stage.answer
      ? t("graph.questions.answered", { answer: t(`checklist.answer.${stage.answer}`) })
      : progressLook(t, stage).word;
  return (
    <DialogForm
      submitLabel={t("graph.questions.submit", { count: selection.length })}
      blocked={selection.length === 0}
      onSubmit={answerAll}
    >
      <StagePicker stages={stages} selected={selection.map(({ name }) => name)} onSelect={select} sortOf={sortOf}>
        {(stage) => {
          const { word, ...look } = progressLook(t, stage);
          return (
            <>
              <FindingSummary findings={findings.filter(({ item }) => item === stage.item)} />
              {stage.answer && <span className="text-xs text-muted">{sortOf(stage)}</span>}
              <Badge {...look}>{word}</Badge>
              <span className="w-full pl-6.5 empty:hidden">
                <FindingsGlance item={stage.item} />
              </span>
            </>
          );
        }}
      </StagePicker>
      <SelectField
        label={t("graph.questions.answer")}
        name="answer"
        required
        options={[["", t("graph.questions.choose")], ...answers]}
      />
      <TextArea label={t("checklist.note")} name="note" rows={2} />
    </DialogForm>
  );
}

function Offer({ words, children }: { words: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-t border-line bg-canvas px-4 py-2">
      <p className="min-w-0 flex-1 basis-56 text-sm">{words}</p>
      {children}
    </div>
  );
}

/** Ways to have fewer questions to answer, now and at the job's next stop. */
export function FewerQuestions(): ReactNode {
  const t = useTranslator();
  const { decision, source } = useDecisionPage();
  const system = useStagesSystem(source);
  const asked = askedStages(decision);
  // Saying it voids the answers, so it is offered before the first.
  const canSpare =
    asked.some(({ kind, repeatSafe }) => kind === "save" && !repeatSafe) && asked.every(({ answer }) => !answer);
  const trigger = (
    <Button icon={ListChecks} size="small">
      {t("graph.questions.open")}
    </Button>
  );
  return (
    <>
      {system && canSpare && (
        <Offer words={t("graph.kinds.spare", { system })}>
          <SaveKindsDialog job={decision.job} />
        </Offer>
      )}
      {asked.length > MOST_ONE_BY_ONE && (
        <Offer words={t("graph.questions.lead", { count: asked.length })}>
          <Dialog
            wide
            readFirst
            {...{ trigger }}
            title={t("graph.questions.title")}
            description={t("graph.questions.description")}
          >
            <AnswerManyForm />
          </Dialog>
        </Offer>
      )}
    </>
  );
}
