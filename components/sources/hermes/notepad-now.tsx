import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import { Time } from "@/components/ui/time";
import type { NotepadEntry } from "@/lib/protocol/hermes/views";

const MOST_SHOWN = 4;

function Entries({ entries }: { entries: NotepadEntry[] }): ReactNode {
  return (
    <dl className="space-y-2 wrap-anywhere">
      {entries.map(({ key, value, updatedAt }) => (
        <div key={key}>
          <dt className="font-mono text-xs text-muted">{key}</dt>
          <dd className="line-clamp-6 whitespace-pre-wrap">{value}</dd>
          {updatedAt && (
            <dd className="text-xs text-muted">
              <Time at={updatedAt} />
            </dd>
          )}
        </div>
      ))}
    </dl>
  );
}

export function NotepadNow({ entries }: { entries: NotepadEntry[] | null }): ReactNode {
  const t = useTranslations("hermes.notepad");
  if (!entries?.length) return <p className="text-muted">{t(entries ? "empty" : "unread")}</p>;
  return (
    <>
      <Entries entries={entries.slice(0, MOST_SHOWN)} />
      {entries.length > MOST_SHOWN && (
        <Disclosure summary={t("more", { count: entries.length - MOST_SHOWN })}>
          <Entries entries={entries.slice(MOST_SHOWN)} />
        </Disclosure>
      )}
      <p className="text-xs text-muted">{t("now")}</p>
    </>
  );
}
