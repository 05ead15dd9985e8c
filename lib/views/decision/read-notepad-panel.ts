import { storable } from "@/lib/base/fields";
import { listNotepad, listNotepadHistory } from "@/lib/core/notepad/read-notepad";
import type { Actor } from "@/lib/protocol/access";
import type { NotepadPanel } from "@/lib/protocol/notepad";

const PAGE_SIZE = 20;

/** `prefix` and `after` pick the keys; `key` and `before` pick the changes. */
export async function readNotepadPanel(
  actor: Actor,
  job: string,
  { prefix, after, key, before }: Partial<Record<"prefix" | "after" | "key" | "before", string>>,
): Promise<NotepadPanel> {
  return {
    keys: await listNotepad(
      actor,
      job,
      { prefix: prefix && storable(prefix), cursor: after, limit: PAGE_SIZE },
      "shown",
    ),
    changes: await listNotepadHistory(actor, job, { key: key && storable(key), cursor: before, limit: PAGE_SIZE }),
  };
}
