import { useState, type ReactNode } from "react";
import { useDecisionPage, versionedKey } from "@/components/periods/decision-context";
import { useCurrentUser } from "@/components/shell/current-user";
import { callApi, type ApiFailure } from "@/components/ui/call-api";
import { useAction } from "@/components/ui/use-api";
import type { ChecklistItemView } from "@/lib/protocol/periods";
import type { Answer } from "@/lib/rules/decision/types";

export interface Disagreement {
  mine: Answer;
  theirs: NonNullable<ChecklistItemView["given"]>;
  /** The items that it is about, where the question has several. */
  about?: ReactNode;
  onKeep: () => void;
  onChange: () => void;
}

type Differing = Pick<Disagreement, "mine" | "theirs">;

export interface Answering {
  busy: boolean;
  failure: ApiFailure | null;
  /** Resolves to whether it was stored. An answer that differs from a colleague's is stored only by `overrule`. */
  give: (entry: ChecklistItemView, answer: Answer, note?: string) => Promise<boolean>;
  overrule: (entry: ChecklistItemView, answer: Answer, note?: string) => Promise<boolean>;
  /** For questions that nobody has answered. */
  giveAll: (items: string[], answer: Answer) => Promise<boolean>;
  disagreementOn: (entry: ChecklistItemView) => Differing | null;
  giveWay: () => void;
}

export function useAnswering(): Answering {
  const user = useCurrentUser();
  const { decision } = useDecisionPage();
  const { run, busy, failure } = useAction();
  // The last press, until it is stored. A colleague's answer may turn up before it or after it.
  const [pressed, setPressed] = useState<{ item: string; answer: Answer | null; version: number }>();
  const pending = pressed?.version === decision.version ? pressed : undefined;

  function differing({ answer, given }: ChecklistItemView, mine: Answer): Differing | null {
    return answer && given && answer !== mine && given.by.id !== user.id ? { mine, theirs: given } : null;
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
      const [first, ...also] = items.map((item) => ({ item, expect: null }));
      return run(() => post({ ...first, also, answer }));
    },
    disagreementOn: (entry) =>
      pending?.item === entry.item && pending.answer ? differing(entry, pending.answer) : null,
    giveWay: () => setPressed(pending && { ...pending, answer: null }),
  };
}

interface NoteInProgress {
  item: string;
  /** Its question's place in the list when it was begun. */
  place: number;
  text: string;
}

export interface AnswerNotes {
  /** The checklist, and the questions that have left it while a note on them was being written. */
  rows: ChecklistItemView[];
  any: boolean;
  textOf: (item: string) => string | undefined;
  write: (item: string, text: string) => void;
  drop: (item: string) => void;
}

/** A note in progress keeps its question on the page, whatever happens to the checklist. */
export function useAnswerNotes(checklist: ChecklistItemView[]): AnswerNotes {
  const [notes, setNotes] = useState<NoteInProgress[]>([]);
  const noteOn = (item: string): NoteInProgress | undefined => notes.find((note) => note.item === item);
  const rows = [...checklist];
  for (const { item, place } of notes.toSorted((a, b) => a.place - b.place)) {
    if (!rows.some((row) => row.item === item))
      rows.splice(place, 0, { item, answer: null, given: null, voided: null, lapsesAt: null });
  }
  return {
    rows,
    any: notes.length > 0,
    textOf: (item) => noteOn(item)?.text,
    write(item, text) {
      const place = noteOn(item)?.place ?? rows.findIndex((row) => row.item === item);
      setNotes([...notes.filter((note) => note.item !== item), { item, place, text }]);
    },
    drop: (item) => setNotes((last) => last.filter((note) => note.item !== item)),
  };
}
