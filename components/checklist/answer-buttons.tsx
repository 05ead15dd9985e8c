import { Check, CircleHelp, MessageSquarePlus, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { KeyHint } from "@/components/ui/kbd";
import { useKeys } from "@/components/ui/use-keys";
import { ANSWERS, type Answer } from "@/lib/decision/types";

export const ANSWER_LOOKS = {
  yes: { icon: Check, key: "y", tone: "tone-blue" },
  no: { icon: X, key: "n", tone: "tone-gray" },
  cannot_tell: { icon: CircleHelp, key: "u", tone: "tone-amber" },
} as const;

const SETTLE_MS = 400;

interface Props {
  current: Answer | null;
  busy: boolean;
  onAnswer: (answer: Answer, note: string | undefined) => void;
}

/** A press that was meant for the question before must not answer this one, so a new question is deaf for a moment. */
function useSettled(): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  return settled;
}

export function AnswerButtons({ current, busy, onAnswer }: Props): ReactNode {
  const t = useTranslations("checklist");
  const ready = useSettled() && !busy;
  const [note, setNote] = useState<string>();

  function give(answer: Answer): void {
    if (ready) onAnswer(answer, note?.trim() || undefined);
  }

  useKeys(
    Object.fromEntries(
      ANSWERS.map((answer) => [ANSWER_LOOKS[answer].key, (event: KeyboardEvent) => event.repeat || give(answer)]),
    ),
  );

  return (
    <div className="space-y-3">
      {note !== undefined && (
        <TextField
          autoFocus
          label={t("note")}
          maxLength={2000}
          value={note}
          onChange={(event) => setNote(event.target.value)}
        />
      )}
      <div className="flex flex-wrap items-center gap-2">
        {ANSWERS.map((answer) => {
          const { icon: Icon, key } = ANSWER_LOOKS[answer];
          return (
            <Button
              key={answer}
              size="large"
              aria-keyshortcuts={key}
              aria-pressed={current === answer}
              aria-disabled={!ready || undefined}
              onClick={() => give(answer)}
              className="aria-pressed:border-accent aria-pressed:text-accent max-sm:grow max-sm:px-2"
            >
              <Icon />
              {t(`answer.${answer}`)}
              <KeyHint>{key}</KeyHint>
            </Button>
          );
        })}
        {note === undefined && (
          <Button variant="quiet" size="small" className="sm:ml-auto" onClick={() => setNote("")}>
            <MessageSquarePlus />
            {t("addNote")}
          </Button>
        )}
      </div>
    </div>
  );
}
