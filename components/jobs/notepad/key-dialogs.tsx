import { Pencil, Plus, Trash2 } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { NotepadValues } from "@/components/jobs/notepad-values";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextArea, TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { jobPath } from "@/lib/protocol/links";
import type { NotepadEntry } from "@/lib/protocol/notepad";

/** Each change names the value that the person saw, so that it cannot undo what a run has written meanwhile. */
function change(job: string, body: { key?: string; value: string | null; expect: string | null }): Promise<unknown> {
  return callApi("POST", `${jobPath(job)}/notepad`, body);
}

export function AddKeyDialog({ job }: { job: string }): ReactNode {
  const t = useTranslations("notepad");
  return (
    <FormDialog
      trigger={
        <Button size="small">
          <Plus />
          {t("add.open")}
        </Button>
      }
      title={t("add.title")}
      description={t("add.description")}
      onSubmit={({ key, value = "" }) => change(job, { key, value, expect: null })}
    >
      <TextField label={t("key")} name="key" maxLength={200} autoComplete="off" autoCapitalize="off" required />
      <TextArea label={t("value")} name="value" maxLength={4000} />
    </FormDialog>
  );
}

export function KeyDialogs({ job, entry: { key, value } }: { job: string; entry: NotepadEntry }): ReactNode {
  const t = useTranslations("notepad");
  const [seen, setSeen] = useState(value);
  return (
    <>
      <FormDialog
        trigger={
          <Button variant="quiet" size="small" aria-label={t("edit.open", { key })} title={t("edit.title")}>
            <Pencil />
          </Button>
        }
        title={t("edit.title")}
        description={t("edit.description", { key })}
        onOpen={() => setSeen(value)}
        onSubmit={(values) => change(job, { key, value: values.value ?? "", expect: seen })}
      >
        <TextArea label={t("value")} name="value" maxLength={4000} defaultValue={seen} />
      </FormDialog>
      <FormDialog
        danger
        trigger={
          <Button variant="quiet" size="small" aria-label={t("delete.open", { key })} title={t("delete.title")}>
            <Trash2 />
          </Button>
        }
        title={t("delete.title")}
        description={t("delete.description")}
        onOpen={() => setSeen(value)}
        onSubmit={() => change(job, { key, value: null, expect: seen })}
      >
        <NotepadValues notepad={{ [key]: seen }} />
      </FormDialog>
    </>
  );
}
