import { Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useId } from "react";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { NotepadValues } from "./notepad-values";

export type NotepadEdits = [key: string, value: string][];

interface Props {
  notepad: Record<string, string>;
  edits: NotepadEdits;
  onChange: (edits: NotepadEdits) => void;
}

/** Closing runs nothing, so a notepad that stopped short of the finished work stays behind unless a person moves it. */
export function CatchUpFields({ notepad, edits, onChange }: Props): ReactNode {
  const t = useTranslations("notepad");
  const keysId = useId();
  const unedited = Object.keys(notepad).filter((key) => !edits.some(([edited]) => edited === key));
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
      {edits.map(([key, value], index) => (
        <div key={index} className="flex items-end gap-2">
          <TextField
            className="flex-1"
            label={t("key")}
            list={keysId}
            maxLength={200}
            required
            value={key}
            onChange={(event) => onChange(edits.with(index, [event.target.value, value]))}
          />
          <TextField
            className="flex-1"
            label={t("catchUp.value")}
            maxLength={4000}
            required
            value={value}
            onChange={(event) => onChange(edits.with(index, [key, event.target.value]))}
          />
          <Button variant="quiet" aria-label={t("catchUp.remove")} onClick={() => onChange(edits.toSpliced(index, 1))}>
            <Trash2 />
          </Button>
        </div>
      ))}
      <Button size="small" onClick={() => onChange([...edits, [unedited[0] ?? "", ""]])}>
        <Plus />
        {t("catchUp.add")}
      </Button>
    </div>
  );
}
