import { Pencil, Plus, Trash2, History } from "lucide-react";
import { useTranslations } from "next-intl";
import { parseAsString, useQueryStates, type UseQueryStatesReturn } from "nuqs";
import { useState, type ReactNode } from "react";
import { NotepadValues } from "@/components/jobs/notepad-values";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { TextArea, TextField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { CursorPager } from "@/components/ui/pagers";
import { SearchBox } from "@/components/ui/search-box";
import { Byline } from "@/components/ui/time";
import { jobPath } from "@/lib/protocol/links";
import type { NotepadEntry, NotepadPanel } from "@/lib/protocol/notepad";

const PARAMS = { prefix: parseAsString, after: parseAsString, key: parseAsString, before: parseAsString };

/** Which keys and which changes are shown. It lives in the address, and the server reads it from there. */
export function useNotepadPlace(): UseQueryStatesReturn<typeof PARAMS> {
  return useQueryStates(PARAMS, { shallow: false });
}

/** Each change names the value that the person saw, so that it cannot undo what a run has written meanwhile. */
function change(job: string, body: { key?: string; value: string | null; expect: string | null }): Promise<unknown> {
  return callApi("POST", `${jobPath(job)}/notepad`, body);
}

function AddKeyDialog({ job }: { job: string }): ReactNode {
  const t = useTranslations("notepad");
  return (
    <FormDialog
      trigger={
        <Button icon={Plus} size="small">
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

function KeyDialogs({ job, entry: { key, value } }: { job: string; entry: NotepadEntry }): ReactNode {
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

export function NotepadKeys({ job, keys }: { job: string; keys: NotepadPanel["keys"] }): ReactNode {
  const t = useTranslations("notepad");
  const canEdit = useHasRole("responder");
  const [{ prefix, after }, go] = useNotepadPlace();
  const searching = !!(prefix ?? after);
  return (
    <Card title={t("keys")} aside={canEdit && <AddKeyDialog job={job} />}>
      {(searching || keys.items.length > 0) && (
        <div className="mb-2 flex">
          <SearchBox
            label={t("search")}
            value={prefix ?? ""}
            onChange={(text) => go({ prefix: text || null, after: null })}
          />
        </div>
      )}
      {keys.items.length === 0 && <p className="text-sm text-muted">{t(searching ? "noMatch" : "noKeys")}</p>}
      <ul className="divide-y divide-line">
        {keys.items.map((entry) => (
          <li key={entry.key} className="flex flex-wrap items-start gap-x-0.5 py-2 last:pb-0">
            <div className="min-w-0 flex-1 wrap-anywhere">
              <p className="font-mono text-xs/5 font-semibold">{entry.key}</p>
              <p className="font-mono text-xs/5 whitespace-pre-wrap">{entry.value}</p>
            </div>
            <Button
              variant="quiet"
              size="small"
              aria-label={t("historyOf", { key: entry.key })}
              title={t("history")}
              onClick={() => go({ key: entry.key, before: null })}
            >
              <History />
            </Button>
            {canEdit && <KeyDialogs job={job} entry={entry} />}
            <p className="w-full">
              <Byline name={entry.by} at={entry.at} />
            </p>
          </li>
        ))}
      </ul>
      <CursorPager cursor={after} nextCursor={keys.nextCursor} onCursor={(cursor) => go({ after: cursor })} />
    </Card>
  );
}
