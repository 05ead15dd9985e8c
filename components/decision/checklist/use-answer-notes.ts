import { useState } from "react";
import type { ChecklistItemView } from "@/lib/protocol/periods";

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
