import { History } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/reader";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CursorPager } from "@/components/ui/cursor-pager";
import { SearchBox } from "@/components/ui/search-box";
import { Byline } from "@/components/ui/time";
import type { NotepadPanel } from "@/lib/protocol/notepad";
import { AddKeyDialog, KeyDialogs } from "./key-dialogs";
import { useNotepadPlace } from "./use-notepad-place";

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
