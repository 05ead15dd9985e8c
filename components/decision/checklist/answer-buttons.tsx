import { Check, CircleHelp, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { useEffect, useState, type ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { KeyHint, unlessTypingFollows, useKeys } from "@/components/ui/shortcuts";
import { ANSWERS, type Answer } from "@/lib/rules/decision/types";

export const ANSWER_LOOKS = {
  yes: { icon: Check, key: "y", tone: "tone-blue" },
  no: { icon: X, key: "n", tone: "tone-gray" },
  cannot_tell: { icon: CircleHelp, key: "u", tone: "tone-amber" },
} as const;

const SETTLE_MS = 400;

/** A press that was meant for other facts or for the question before must not count, so new ones are deaf for a moment. */
function useSettled(): boolean {
  const { version } = useDecisionPage().decision;
  const [settledAt, setSettledAt] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setSettledAt(version), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [version]);
  return settledAt === version;
}

interface Props {
  current: Answer | null;
  busy: boolean;
  disabled: boolean;
  /** Whether y, n and u answer this question. */
  keys: boolean;
  onAnswer: (answer: Answer) => void;
  children: ReactNode;
}

export function AnswerButtons({ current, busy, disabled, keys, onAnswer, children }: Props): ReactNode {
  const t = useTranslations("checklist");
  const ready = useSettled() && !busy && !disabled;

  const onKey = (answer: Answer) => (event: KeyboardEvent) =>
    ready && !event.repeat && unlessTypingFollows(() => onAnswer(answer));
  useKeys(keys ? Object.fromEntries(ANSWERS.map((answer) => [ANSWER_LOOKS[answer].key, onKey(answer)])) : {});

  return (
    <div className="flex flex-wrap items-center gap-2">
      {ANSWERS.map((answer) => {
        const { icon: Icon, key } = ANSWER_LOOKS[answer];
        return (
          <Button
            icon={Icon}
            key={answer}
            size="large"
            aria-keyshortcuts={keys ? key : undefined}
            aria-pressed={current === answer}
            aria-disabled={(!ready && !disabled) || undefined}
            disabled={disabled}
            onClick={() => ready && onAnswer(answer)}
            className="aria-pressed:border-accent aria-pressed:text-accent max-sm:grow max-sm:px-2"
          >
            {t(`answer.${answer}`)}
            {keys && <KeyHint>{key}</KeyHint>}
          </Button>
        );
      })}
      {children}
    </div>
  );
}
