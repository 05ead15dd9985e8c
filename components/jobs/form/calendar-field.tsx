import { useTranslations } from "next-intl";
import { useEffect, useState, type ReactNode } from "react";
import { SelectField } from "@/components/ui/fields";
import { Link } from "@/components/ui/link";
import { useApiRead } from "@/components/ui/use-api-read";
import { JAPAN, calendarKey, type CalendarList } from "@/lib/protocol/calendars";
import type { DraftProps } from "./draft";

export function CalendarField({ draft, edit }: DraftProps): ReactNode {
  const t = useTranslations("calendars");
  // Read again on coming back from the tab in which they are edited.
  const [visit, setVisit] = useState(0);
  useEffect(() => {
    const again = (): void => setVisit((count) => count + 1);
    document.addEventListener("visibilitychange", again);
    return () => document.removeEventListener("visibilitychange", again);
  }, []);
  const { data, failure } = useApiRead<CalendarList>(`/calendars?visit=${visit}`);
  const known = data?.items.map(({ name }) => name) ?? [JAPAN];
  // The job's own is always there, and as it spells it, so that saving never changes it unasked.
  const isChosen = (name: string): boolean => calendarKey(name) === calendarKey(draft.calendar);
  const names = known.map((name) => (isChosen(name) ? draft.calendar : name));
  if (draft.calendar && !known.some(isChosen)) names.push(draft.calendar);
  return (
    <SelectField
      label={t("field.label")}
      hint={
        <>
          {t(failure ? "field.unread" : "field.hint")} {/* In another tab, so that what was typed here is kept. */}
          <Link href="/settings/calendars" target="_blank" className="link whitespace-nowrap underline">
            {t("field.manage")}
          </Link>
        </>
      }
      options={[
        ["", t("none")],
        ...names.map((name) => [name, calendarKey(name) === JAPAN ? t("japan") : name] as const),
      ]}
      value={draft.calendar}
      onChange={(event) => edit({ calendar: event.target.value })}
    />
  );
}
