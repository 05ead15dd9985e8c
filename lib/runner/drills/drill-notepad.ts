import type { NotepadEntry } from "@/lib/protocol/notepad";
import type { Page } from "@/lib/protocol/periods";

/** An empty notepad for one trial, so that a drill neither reads nor changes the job's real one. */
export class DrillNotepad {
  private readonly entries = new Map<string, NotepadEntry>();

  list(query: URLSearchParams): Page<NotepadEntry> {
    const wanted = ({ key }: NotepadEntry): boolean =>
      key === (query.get("key") ?? key) && key.startsWith(query.get("prefix") ?? "");
    return { items: [...this.entries.values()].filter(wanted), nextCursor: null };
  }

  /** Null where the key's value is not the expected one. */
  set(change: { key: string; value: string | null; expect?: string | null }): { entry: NotepadEntry | null } | null {
    const { key, value, expect } = change;
    if (expect !== undefined && expect !== (this.entries.get(key)?.value ?? null)) return null;
    if (value === null) this.entries.delete(key);
    else this.entries.set(key, { key, value, at: new Date().toISOString(), by: "drill" });
    return { entry: this.entries.get(key) ?? null };
  }
}
