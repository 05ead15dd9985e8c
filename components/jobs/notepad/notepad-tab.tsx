import type { ReactNode } from "react";
import type { JobView } from "@/lib/protocol/jobs";
import type { NotepadPanel } from "@/lib/protocol/notepad";
import { ConfirmNotepad } from "./confirm-notepad";
import { NotepadHistory } from "./notepad-history";
import { NotepadKeys } from "./notepad-keys";
import { NotepadReview } from "./notepad-review";

export function NotepadTab({ job, notepad }: { job: JobView; notepad: NotepadPanel }): ReactNode {
  return (
    <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-3">
      <div className="space-y-3 lg:col-span-2">
        <ConfirmNotepad job={job.name} />
        <NotepadKeys job={job.name} keys={notepad.keys} />
        <NotepadHistory changes={notepad.changes} />
      </div>
      <NotepadReview job={job} />
    </div>
  );
}
