import { useTranslations } from "next-intl";
import { use, useEffect, useRef, type ReactNode } from "react";
import { HeldNotepads } from "@/components/shell/restore-holds";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { Mono } from "@/components/ui/facts";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { CursorPager } from "@/components/ui/pagers";
import { Byline } from "@/components/ui/time";
import type { JobView } from "@/lib/protocol/jobs";
import { jobPath } from "@/lib/protocol/links";
import type { NotepadPanel } from "@/lib/protocol/notepad";
import { useNotepadPlace, NotepadKeys } from "./notepad-keys";
import { NotepadReview } from "./notepad-review";

function ConfirmNotepad({ job }: { job: string }): ReactNode {
  const t = useTranslations("restore.confirm");
  if (!use(HeldNotepads).includes(job)) return null;
  const dialog = (
    <FormDialog
      trigger={<Button variant="primary">{t("open")}</Button>}
      title={t("question", { job })}
      description={t("description")}
      submitLabel={t("open")}
      onSubmit={() => callApi("POST", `${jobPath(job)}/notepad/confirm`, {})}
    />
  );
  return (
    <Notice tone="tone-blue" title={t("title")} actions={dialog}>
      {t("steps")}
    </Notice>
  );
}

function NotepadHistory({ changes }: { changes: NotepadPanel["changes"] }): ReactNode {
  const t = useTranslations("notepad");
  const [{ key, before }, go] = useNotepadPlace();
  const top = useRef<HTMLDivElement>(null);
  // The button that picks a key may be a long list away.
  useEffect(() => void (key && top.current?.scrollIntoView({ block: "nearest" })), [key]);
  const showAll = key && (
    <Button size="small" onClick={() => go({ key: null, before: null })}>
      {t("allKeys")}
    </Button>
  );
  return (
    <div ref={top}>
      <Card title={key ? t("historyOf", { key }) : t("history")} aside={showAll} className="wrap-anywhere">
        {changes.items.length === 0 && <p className="text-sm text-muted">{t("noChanges")}</p>}
        <ol className="space-y-2">
          {changes.items.map((change) => (
            <li key={change.id} className="flex flex-wrap items-baseline justify-between gap-x-4">
              <p className="min-w-0">
                <Mono>
                  <span className="text-muted">{change.key} </span>
                  {change.value !== null && `= ${change.value}`}
                </Mono>
                {change.value === null && <Badge hollow>{t("deleted")}</Badge>}
              </p>
              <Byline name={change.runId ? `${change.by} (${change.runId})` : change.by} at={change.at} />
            </li>
          ))}
        </ol>
        <CursorPager cursor={before} nextCursor={changes.nextCursor} onCursor={(cursor) => go({ before: cursor })} />
      </Card>
    </div>
  );
}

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
