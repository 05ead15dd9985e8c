import { MessageSquareOff, MessageSquarePlus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { usePeriodFacts } from "@/components/decision/period-changes";
import { TooLate } from "@/components/decision/period-dialog";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { bringIntoView } from "@/components/ui/shortcuts";
import { Byline } from "@/components/ui/time";
import { useUnseenChanges } from "@/components/ui/unseen-changes";
import { questionsOf } from "@/lib/protocol/questions";
import type { Answer } from "@/lib/rules/decision/types";
import { AnswerButtons } from "./answer-buttons";
import type { AnswerNotes, Disagreement } from "./use-answering";

function ConfirmChange({ mine, theirs, about, busy, onKeep, onChange }: Disagreement & { busy: boolean }): ReactNode {
  const t = useTranslations("checklist");
  const words = { name: theirs.by.name, theirs: t(`answer.${theirs.answer}`), mine: t(`answer.${mine}`) };
  return (
    // The margin keeps it clear of the gate panel, which sticks to the bottom of the window.
    <div ref={bringIntoView} className="scroll-mb-28">
      <Notice role="alert" tone="tone-amber" title={t("disagreement.title", words)}>
        {about}
        {theirs.note && <p className="wrap-anywhere italic">{theirs.note}</p>}
        <Byline name={theirs.by.name} at={theirs.at} />
        <p>{t("disagreement.body", words)}</p>
        <div className="flex flex-wrap gap-2 pt-1">
          <Button onClick={onKeep}>{t("disagreement.keep", words)}</Button>
          <Button busy={busy} onClick={onChange}>
            {t("disagreement.change", words)}
          </Button>
        </div>
      </Notice>
    </div>
  );
}

interface Props<Choice extends Answer> {
  item: string;
  answers: readonly Choice[];
  current: Answer | null;
  notes: AnswerNotes;
  busy: boolean;
  disabled?: boolean;
  disagreement: Disagreement | null | undefined;
  onAnswer: (answer: Choice) => void;
}

export function AnswerForm<Choice extends Answer>(props: Props<Choice>): ReactNode {
  const { item, answers, current, notes, busy, disabled, disagreement, onAnswer } = props;
  const t = useTranslations("checklist");
  const asked = questionsOf(useDecisionPage().decision).some((question) => question.item === item);
  const text = notes.textOf(item);
  const noting = text !== undefined;
  // Someone who is typing does not watch the page.
  const facts = usePeriodFacts();
  const { unread, notice } = useUnseenChanges(noting ? facts : null);

  return (
    <form className="space-y-3" onSubmit={(event) => event.preventDefault()}>
      {noting && (
        <TextField
          autoFocus
          label={t("note")}
          maxLength={2000}
          value={text}
          onChange={(event) => notes.write(item, event.target.value)}
        />
      )}
      <AnswerButtons
        {...{ answers, current, busy, onAnswer }}
        disabled={disabled || !asked || unread}
        keys={!notes.any}
      >
        <Button
          variant="quiet"
          size="small"
          className="sm:ml-auto"
          onClick={() => (noting ? notes.drop(item) : notes.write(item, ""))}
        >
          {noting ? <MessageSquareOff /> : <MessageSquarePlus />}
          {t(noting ? "dropNote" : "addNote")}
        </Button>
      </AnswerButtons>
      {asked ? notice : <TooLate title={t("notAsked")} onSaved={() => notes.drop(item)} />}
      {disagreement && !unread && <ConfirmChange {...disagreement} busy={busy} />}
    </form>
  );
}
