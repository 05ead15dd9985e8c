import { Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { useId, useState, type ReactNode, type ReactElement } from "react";
import { batchViews } from "@/components/decision/items/stage-items";
import { useCountWords } from "@/components/decision/items/use-items";
import { PeriodForm } from "@/components/decision/period-dialog";
import { NotepadValues } from "@/components/jobs/notepad-values";
import { useDecisionPage } from "@/components/periods/decision-context";
import { Button } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { Dialog } from "@/components/ui/dialog";
import { Mono } from "@/components/ui/facts";
import { TextField, TextArea } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import { useApiRead } from "@/components/ui/use-api";
import { jobPath } from "@/lib/protocol/links";
import type { NotepadEntry } from "@/lib/protocol/notepad";
import type { Page } from "@/lib/protocol/periods";
import { openItems } from "@/lib/rules/decision/judge-items";

interface NotepadEdit {
  key: string;
  value: string;
  /** What the person saw in the key. The server refuses to replace anything else. */
  seen: string | null;
}

type Notepad = Record<string, string>;

function valueIn(notepad: Notepad, key: string): string | null {
  return new Map(Object.entries(notepad)).get(key.trim()) ?? null;
}

/** The page has only the keys that changed last, so any other is looked up. Undefined until it is known. */
function usePresentValue(job: string, notepad: Notepad, key: string): string | null | undefined {
  const onPage = valueIn(notepad, key);
  const path = onPage === null && key.trim() ? withQuery(`${jobPath(job)}/notepad`, { key }) : null;
  const { data } = useApiRead<Page<NotepadEntry>>(path);
  return onPage ?? (data && (data.items[0]?.value ?? null));
}

interface UnseenValueProps {
  job: string;
  notepad: Notepad;
  edit: NotepadEdit;
  onKeep: () => void;
  onReplace: (seen: string | null) => void;
}

function UnseenValue({ job, notepad, edit, onKeep, onReplace }: UnseenValueProps): ReactNode {
  const t = useTranslations("ways.notepadChanged");
  const present = usePresentValue(job, notepad, edit.key);
  if (present === undefined || present === edit.seen) return null;
  return (
    <Notice role="alert" tone="tone-amber" title={t("title")} className="w-full">
      <p>{present === null ? t("deleted") : t.rich("holds", { value: () => <Mono>{present}</Mono> })}</p>
      <div className="flex flex-wrap gap-2 pt-1">
        <Button onClick={onKeep}>{t("keep")}</Button>
        <Button onClick={() => onReplace(present)}>{t("replace")}</Button>
      </div>
    </Notice>
  );
}

interface CatchUpProps {
  job: string;
  notepad: Notepad;
  edits: NotepadEdit[];
  onChange: (edits: NotepadEdit[]) => void;
}

/** Closing runs nothing, so a notepad that stopped short of the finished work stays behind unless a person moves it. */
function CatchUpFields({ job, notepad, edits, onChange }: CatchUpProps): ReactNode {
  const t = useTranslations("notepad");
  const keysId = useId();
  const unedited = Object.keys(notepad).filter((key) => !edits.some((edit) => edit.key === key));
  const [atOpening] = useState(notepad);
  const editOf = (key: string, value: string): NotepadEdit => ({ key, value, seen: valueIn(atOpening, key) });
  return (
    <div role="group" aria-label={t("catchUp.title")} className="space-y-2.5 rounded-lg border border-line p-3 text-sm">
      <div>
        <p className="font-medium">{t("catchUp.title")}</p>
        <p className="text-xs text-muted">{t("catchUp.lead")}</p>
      </div>
      <div className="rounded-lg bg-sunken px-3 py-2">
        <NotepadValues notepad={notepad} />
      </div>
      <datalist id={keysId}>
        {unedited.map((key) => (
          <option key={key} value={key} />
        ))}
      </datalist>
      {edits.map((edit, index) => (
        <div key={index} className="flex flex-wrap items-end gap-2">
          <TextField
            className="flex-1"
            label={t("key")}
            list={keysId}
            maxLength={200}
            required
            value={edit.key}
            onChange={(event) => onChange(edits.with(index, editOf(event.target.value, edit.value)))}
          />
          <TextField
            className="flex-1"
            label={t("catchUp.value")}
            maxLength={4000}
            required
            value={edit.value}
            onChange={(event) => onChange(edits.with(index, { ...edit, value: event.target.value }))}
          />
          <Button variant="quiet" aria-label={t("catchUp.remove")} onClick={() => onChange(edits.toSpliced(index, 1))}>
            <Trash2 />
          </Button>
          <UnseenValue
            {...{ job, notepad, edit }}
            onKeep={() => onChange(edits.toSpliced(index, 1))}
            onReplace={(seen) => onChange(edits.with(index, { ...edit, seen }))}
          />
        </div>
      ))}
      <Button icon={Plus} size="small" onClick={() => onChange([...edits, editOf(unedited[0] ?? "", "")])}>
        {t("catchUp.add")}
      </Button>
    </div>
  );
}

type Way = "done" | "by_hand" | "skipped";

function notepadFields(edits: NotepadEdit[]): object {
  if (edits.length === 0) return {};
  return {
    notepad: Object.fromEntries(edits.map(({ key, value }) => [key, value])),
    notepadExpect: Object.fromEntries(edits.map(({ key, seen }) => [key, seen])),
  };
}

function CloseForm({ as }: { as: Way }): ReactNode {
  const t = useTranslations("ways");
  const batch = useTranslations("batch.close");
  const countWords = useCountWords();
  const { job, decision } = useDecisionPage();
  const { name, notepad } = job;
  const unfinished = batchViews(decision).filter((items) => openItems(items) > 0);
  const count = decision.items.reduce((sum, items) => sum + openItems(items), 0);
  const leavesOut = as === "by_hand" && unfinished.length > 0;
  const [edits, setEdits] = useState<NotepadEdit[]>([]);
  return (
    <PeriodForm
      submitLabel={leavesOut ? batch("submit", { count }) : t(`${as}.title`)}
      path="/closures"
      body={(values) => ({ ...values, as, ...(leavesOut && { leaveOut: count }), ...notepadFields(edits) })}
    >
      {as !== "done" && unfinished.length > 0 && (
        <Notice tone="tone-amber" title={batch("title", { count })}>
          {unfinished.map((items) => (
            <p key={items.stage}>{countWords(items)}</p>
          ))}
          <p>{batch(as)}</p>
        </Notice>
      )}
      <TextArea label={t("reason")} name="reason" defaultValue={as === "done" ? t("done.usualReason") : ""} required />
      {as === "by_hand" && (
        <TextField label={t("by_hand.reference")} hint={t("by_hand.referenceHint")} name="reference" required />
      )}
      {notepad && as !== "skipped" && <CatchUpFields job={name} notepad={notepad} edits={edits} onChange={setEdits} />}
    </PeriodForm>
  );
}

export function CloseDialog({ as, trigger }: { as: Way; trigger: ReactElement }): ReactNode {
  const t = useTranslations("ways");
  return (
    <Dialog trigger={trigger} title={t(`${as}.title`)} description={t(`${as}.description`)}>
      <CloseForm as={as} />
    </Dialog>
  );
}
