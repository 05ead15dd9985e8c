import { useLocale, useTranslations } from "next-intl";
import type { ReactElement, ReactNode } from "react";
import { callApi, withQuery } from "@/components/ui/call-api";
import { CheckField, TextArea, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { JAPAN, type CalendarDays, type CalendarView } from "@/lib/protocol/calendars";

/** Dates as they are typed or pasted from a sheet. What is no date is passed on as it is, for the server to name. */
export function readDates(text = ""): string[] {
  return text
    .normalize("NFKC")
    .split(/[\s,;、]+/)
    .filter(Boolean)
    .map((word) => {
      const [, year, month, day] = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/.exec(word) ?? [];
      return year && month && day ? `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}` : word;
    });
}

const A_SUNDAY = Date.UTC(2023, 0, 1);

/** 0 is Sunday. */
export function useWeekdayName(): (weekday: number) => string {
  const format = new Intl.DateTimeFormat(useLocale(), { weekday: "short", timeZone: "UTC" });
  return (weekday) => format.format(A_SUNDAY + weekday * 86_400_000);
}

const WEEK = [1, 2, 3, 4, 5, 6, 0];
const NEW: CalendarDays = { holidays: null, weekdaysOff: [0, 6], daysOff: [], workingDays: [] };

export const calendarPath = (name: string): string => `/calendars/${encodeURIComponent(name)}`;

/** Without `calendar` it adds one. */
export function CalendarDialog({ calendar, trigger }: { calendar?: CalendarView; trigger: ReactElement }): ReactNode {
  const t = useTranslations("calendars");
  const weekdayName = useWeekdayName();
  const days = calendar ?? NEW;

  async function save(values: FormValues): Promise<void> {
    const name = calendar?.name ?? values.name ?? "";
    await callApi("PUT", withQuery(calendarPath(name), { create: !calendar }), {
      holidays: values.holidays ? JAPAN : null,
      weekdaysOff: WEEK.filter((weekday) => values[`weekday${weekday}`]),
      daysOff: readDates(values.daysOff),
      workingDays: readDates(values.workingDays),
      expect: calendar,
    });
  }

  return (
    <FormDialog
      trigger={trigger}
      title={calendar ? t("editTitle", { name: calendar.name }) : t("addTitle")}
      description={t("fromNowOn")}
      submitLabel={t("save")}
      editing={calendar}
      onSubmit={save}
    >
      {!calendar && (
        <TextField
          label={t("name")}
          name="name"
          maxLength={100}
          pattern="(?!\s*\.{0,2}\s*$).*"
          autoComplete="off"
          required
        />
      )}
      <fieldset>
        <legend className="mb-1 text-sm font-medium">{t("weekdaysOff")}</legend>
        <div className="grid grid-cols-4 gap-y-1 sm:flex sm:flex-wrap sm:gap-x-4">
          {WEEK.map((weekday) => (
            <CheckField
              key={weekday}
              label={weekdayName(weekday)}
              name={`weekday${weekday}`}
              defaultChecked={days.weekdaysOff.includes(weekday)}
            />
          ))}
        </div>
      </fieldset>
      <CheckField label={t("withHolidays")} name="holidays" defaultChecked={days.holidays !== null} />
      <div className="grid gap-4 sm:grid-cols-2">
        {(["daysOff", "workingDays"] as const).map((list) => (
          <TextArea
            key={list}
            label={t(list)}
            hint={t(`${list}Hint`)}
            name={list}
            rows={5}
            maxLength={undefined}
            defaultValue={days[list].join("\n")}
          />
        ))}
      </div>
    </FormDialog>
  );
}
