import { useTranslations } from "next-intl";
import { useEffect, useRef, type ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CursorPager } from "@/components/ui/cursor-pager";
import { Mono } from "@/components/ui/facts";
import { Byline } from "@/components/ui/time";
import type { NotepadPanel } from "@/lib/protocol/notepad";
import { useNotepadPlace } from "./use-notepad-place";

export function NotepadHistory({ changes }: { changes: NotepadPanel["changes"] }): ReactNode {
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
