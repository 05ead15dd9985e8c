import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ShortList } from "@/components/ui/disclosure";
import { Mono } from "@/components/ui/facts";

export function NotepadValues({ notepad }: { notepad: Record<string, string> }): ReactNode {
  const t = useTranslations("notepad");
  const entries = Object.entries(notepad);
  if (entries.length === 0) return <span className="text-muted">{t("empty")}</span>;
  return (
    <ShortList items={entries} shown={5}>
      {([key, value]) => (
        <li key={key}>
          <Mono>
            <span className="text-muted">{key} = </span>
            {value}
          </Mono>
        </li>
      )}
    </ShortList>
  );
}
