import { clsx } from "clsx";
import { Check, CircleHelp, Contrast, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { useEffect, useState, type ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { KeyHint, unlessTypingFollows, useKeys } from "@/components/ui/shortcuts";
import type { Answer } from "@/lib/rules/decision/types";

export const ANSWER_LOOKS = {
  yes: { icon: Check, key: "y", tone: "tone-blue" },
  no: { icon: X, key: "n", tone: "tone-gray" },
  partly: { icon: Contrast, key: undefined, tone: "tone-amber" },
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

interface Props<Choice extends Answer> {
  answers: readonly Choice[];
  current: Answer | null;
  busy: boolean;
  disabled?: boolean;
  /** For one row of a list. */
  small?: boolean;
  /** Whether y, n and u answer this question. */
  keys?: boolean;
  onAnswer: (answer: Choice) => void;
  children?: ReactNode;
}

export function AnswerButtons<Choice extends Answer>(props: Props<Choice>): ReactNode {
  const { answers, current, busy, disabled, small, keys, onAnswer, children } = props;
  const t = useTranslations("checklist");
  const ready = useSettled() && !busy && !disabled;

  const keyOf = (answer: Answer): string | undefined => (keys ? ANSWER_LOOKS[answer].key : undefined);
  const onKey = (answer: Choice) => (event: KeyboardEvent) =>
    ready && !event.repeat && unlessTypingFollows(() => onAnswer(answer));
  useKeys(Object.fromEntries(answers.filter(keyOf).map((answer) => [keyOf(answer), onKey(answer)])));

  return (
    <div className={clsx("flex flex-wrap items-center", small ? "gap-1.5" : "gap-2")}>
      {answers.map((answer) => {
        const key = keyOf(answer);
        return (
          <Button
            icon={small ? undefined : ANSWER_LOOKS[answer].icon}
            key={answer}
            size={small ? "small" : "large"}
            aria-keyshortcuts={key}
            aria-pressed={current === answer}
            aria-disabled={(!ready && !disabled) || undefined}
            disabled={disabled}
            onClick={() => ready && onAnswer(answer)}
            className={clsx(
              "max-sm:grow max-sm:px-2",
              small
                ? "aria-pressed:border-action aria-pressed:bg-action aria-pressed:text-white"
                : "aria-pressed:border-accent aria-pressed:text-accent",
              answers.length > 3 && "max-sm:basis-1/3",
            )}
          >
            {t(`answer.${answer as Answer}`)}
            {key && <KeyHint>{key}</KeyHint>}
          </Button>
        );
      })}
      {children}
    </div>
  );
}
