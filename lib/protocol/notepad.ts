import type { Page } from "./periods";

export interface NotepadEntry {
  key: string;
  value: string;
  at: string;
  by: string;
}

export interface NotepadChange {
  id: number;
  key: string;
  /** Null where the key was deleted. */
  value: string | null;
  at: string;
  by: string;
  runId: string | null;
}

export interface NotepadPanel {
  keys: Page<NotepadEntry>;
  changes: Page<NotepadChange>;
}
