"use client";

import { CalendarDays, Plus } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { SettingsFrame } from "@/components/settings/settings-frame";
import { useHasRole } from "@/components/shell/reader";
import { Button } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import type { CalendarList } from "@/lib/protocol/calendars";
import { CalendarCard } from "./calendar-card";
import { CalendarDialog } from "./calendar-dialog";

export function CalendarsScreen({ items, holidaysKnownUntil }: CalendarList): ReactNode {
  const t = useTranslations("calendars");
  const canEdit = useHasRole("responder");
  const add = (
    <Button variant="primary">
      <Plus />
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
