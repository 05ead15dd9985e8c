import { useState } from "react";
import { useDecisionPage, versionedKey } from "@/components/periods/decision-context";
import { useReader } from "@/components/shell/reader";
import { callApi, type ApiFailure } from "@/components/ui/call-api";
import { useAction } from "@/components/ui/use-action";
import type { ChecklistItemView } from "@/lib/protocol/periods";
import type { Answer } from "@/lib/rules/decision/types";

export interface Disagreement {
  mine: Answer;
  theirs: NonNullable<ChecklistItemView["given"]>;
}

export interface Answering {
  busy: boolean;
  failure: ApiFailure | null;
  /** Resolves to whether it was stored. An answer that differs from a colleague's is stored only by `overrule`. */
  give: (entry: ChecklistItemView, answer: Answer, note?: string) => Promise<boolean>;
  overrule: (entry: ChecklistItemView, answer: Answer, note?: string) => Promise<boolean>;
  /** For questions that nobody has answered. */
  giveAll: (items: string[], answer: Answer) => Promise<boolean>;
  disagreementOn: (entry: ChecklistItemView) => Disagreement | null;
  giveWay: () => void;
}

export function useAnswering(): Answering {
  const reader = useReader();
  const { decision } = useDecisionPage();
  const { run, busy, failure } = useAction();
  // The last press, until it is stored. A colleague's answer may turn up before it or after it.
  const [pressed, setPressed] = useState<{ item: string; answer: Answer | null; version: number }>();
  const pending = pressed?.version === decision.version ? pressed : undefined;

  function differing({ answer, given }: ChecklistItemView, mine: Answer): Disagreement | null {
    return answer && given && answer !== mine && given.by.id !== reader.id ? { mine, theirs: given } : null;
  }

  const post = (fields: object): Promise<unknown> =>
    callApi("POST", "/answers", { ...versionedKey(decision), ...fields });

  async function overrule(
    { item, answer: expect }: ChecklistItemView,
    answer: Answer,
    note?: string,
  ): Promise<boolean> {
    const stored = await run(() => post({ item, answer, expect, note }));
    if (stored) setPressed(undefined);
    return stored;
  }

  return {
    busy,
    // With the same facts, only a colleague's answer makes one out of date, and the disagreement says that better.
    failure: pending && failure?.code === "out_of_date" ? null : failure,
    async give(entry, answer, note) {
      setPressed({ item: entry.item, answer, version: decision.version });
      return !differing(entry, answer) && overrule(entry, answer, note);
    },
    overrule,
    giveAll(items, answer) {
      setPressed(undefined);
      return run(async () => {
        for (const item of items) await post({ item, answer, expect: null });
      });
    },
    disagreementOn: (entry) =>
      pending?.item === entry.item && pending.answer ? differing(entry, pending.answer) : null,
    giveWay: () => setPressed(pending && { ...pending, answer: null }),
  };
}
