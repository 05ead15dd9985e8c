"use client";

import { CalendarDays, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { useHasRole } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card, PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Fact, Facts, Mono } from "@/components/ui/facts";
import { FormDialog } from "@/components/ui/form-dialog";
import type { CalendarView, CalendarList } from "@/lib/protocol/calendars";
import { CalendarDialog, calendarPath, useWeekdayName } from "./calendar-dialog";

function Actions({ calendar }: { calendar: CalendarView }): ReactNode {
  const t = useTranslations("calendars");
  return (
    <div className="flex gap-2">
      <CalendarDialog calendar={calendar} trigger={<Button size="small">{t("edit")}</Button>} />
      <FormDialog
        danger
        trigger={
          <Button size="small" variant="quiet">
            {t("remove")}
          </Button>
        }
        title={t("removeTitle", { name: calendar.name })}
        description={t("removeBody")}
        submitLabel={t("removeSubmit")}
        onSubmit={() => callApi("DELETE", calendarPath(calendar.name))}
      />
    </div>
  );
}

function Words({ words }: { words: string[] }): ReactNode {
  const t = useTranslations("calendars");
  if (words.length === 0) return t("none");
  return (
    <ul className="flex flex-wrap gap-x-3">
      {words.map((word) => (
        <li key={word} className="whitespace-nowrap">
          {word}
        </li>
      ))}
    </ul>
  );
}

function CalendarCard({ calendar, knownUntil }: { calendar: CalendarView; knownUntil: string }): ReactNode {
  const t = useTranslations("calendars");
  const canEdit = useHasRole("responder");
  const weekdayName = useWeekdayName();
  const { name, builtIn, holidays, weekdaysOff, daysOff, workingDays } = calendar;
  const fromMonday = weekdaysOff.toSorted((a, b) => (a || 7) - (b || 7));
  return (
    <Card
      title={builtIn ? t("japan") : name}
      aside={builtIn ? <Badge>{t("builtIn")}</Badge> : canEdit && <Actions calendar={calendar} />}
    >
      <Facts>
        {builtIn && (
          <Fact label={t("name")}>
            <Mono>{name}</Mono>
          </Fact>
        )}
        <Fact label={t("holidays")}>{holidays ? t("japanUntil", { year: knownUntil.slice(0, 4) }) : t("none")}</Fact>
        <Fact label={t("weekdaysOff")}>{builtIn ? t("byCron") : <Words words={fromMonday.map(weekdayName)} />}</Fact>
        {!builtIn && (
          <>
            <Fact label={t("daysOff")}>
              <Words words={daysOff} />
            </Fact>
            <Fact label={t("workingDays")}>
              <Words words={workingDays} />
            </Fact>
          </>
        )}
      </Facts>
    </Card>
  );
}

export function CalendarsScreen({ items, holidaysKnownUntil }: CalendarList): ReactNode {
  const t = useTranslations("calendars");
  const canEdit = useHasRole("responder");
  const add = (
    <Button icon={Plus} variant="primary">
      {t("add")}
    </Button>
  );
  return (
    <SettingsFrame tab="calendars" role="viewer" lead={t("lead")}>
      {canEdit && <CalendarDialog trigger={add} />}
      {items.map((calendar) => (
        <CalendarCard key={calendar.name} calendar={calendar} knownUntil={holidaysKnownUntil} />
      ))}
      {items.every(({ builtIn }) => builtIn) && (
        <div className={PANEL}>
          <EmptyState icon={CalendarDays} title={t("empty.title")}>
            {t("empty.body")}
          </EmptyState>
        </div>
      )}
    </SettingsFrame>
  );
}
