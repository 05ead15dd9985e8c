import { useTranslations } from "next-intl";
import { useEffect, useState, type ReactNode } from "react";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { SlotList } from "@/components/jobs/slot-list";
import { ApiFailure, withQuery } from "@/components/ui/call-api";
import { SelectField, ChoiceField, TextField, ZoneField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form";
import { Link } from "@/components/ui/link";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { JobZone } from "@/components/ui/time";
import { useApiRead } from "@/components/ui/use-api";
import { JAPAN, calendarKey, type CalendarList } from "@/lib/protocol/calendars";
import type { SchedulePreview as Preview } from "@/lib/protocol/jobs";
import { PERIOD_UNITS } from "@/lib/rules/schedule/types";
import type { DraftProps, Draft } from "./draft";
import { NumberField } from "./number-field";

function CalendarField({ draft, edit }: DraftProps): ReactNode {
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
      path="schedule.calendar"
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

/** The preview takes the fields side by side, and the form knows them by their places in a definition. */
function inDefinition({ code, detail, errors }: ApiFailure): ApiFailure {
  const placeOf = (path: string): string =>
    ["period", "unit", "offset"].includes(path) ? "period" : `schedule.${path}`;
  return new ApiFailure(
    code,
    detail,
    errors.map((error) => ({ ...error, path: placeOf(error.path) })),
  );
}

// More often than hourly is as likely a star in the wrong place as a wish.
const MOST_RUNS_WITHOUT_WARNING = 24;

export function SchedulePreview({ draft: { cron, timeZone, calendar, unit, offset } }: { draft: Draft }): ReactNode {
  const t = useTranslations("jobForm.schedule");
  const complete = cron.trim() && timeZone.trim();
  const { data, failure } = useApiRead<Preview>(
    complete ? withQuery("/schedule", { cron, timeZone, calendar, unit, offset, count: 5 }) : null,
  );
  if (failure) return <FailureNotice failure={inDefinition(failure)} />;
  return (
    <div aria-live="polite" className="space-y-2">
      <div className="min-h-30 rounded-lg bg-sunken p-3">
        {data ? (
          <JobZone value={timeZone.trim()}>
            <p className="mb-1.5 font-medium">
              <ScheduleWords schedule={{ cron, timeZone, calendar }} />
            </p>
            <SlotList upcoming={data} />
          </JobZone>
        ) : (
          <p className="text-sm text-muted">{t("previewing")}</p>
        )}
      </div>
      {data && data.mostRunsPerDay > MOST_RUNS_WITHOUT_WARNING && (
        <Notice tone="tone-amber" title={t("manyRuns", { count: data.mostRunsPerDay })}>
          {t("manyRunsHint")}
        </Notice>
      )}
    </div>
  );
}

export function ScheduleFields(props: DraftProps): ReactNode {
  const t = useTranslations("jobForm.schedule");
  const { draft, edit } = props;
  return (
    <FormSection title={t("title")} lead={t("lead")}>
      <div className="grid gap-4 sm:grid-cols-3">
        <ChoiceField
          label={t("kind.label")}
          value={draft.scheduleKind}
          choices={["cron", "interval", "none"]}
          word={(kind) => t(`kind.${kind}`)}
          onChange={(scheduleKind) => edit({ scheduleKind })}
        />
        {draft.scheduleKind === "interval" && <NumberField name="everySeconds" {...props} />}
        {draft.scheduleKind === "cron" && (
          <>
            <TextField
              label={t("cron")}
              path="schedule.cron"
              required
              spellCheck={false}
              autoCapitalize="off"
              value={draft.cron}
              onChange={(event) => edit({ cron: event.target.value })}
            />
            <ZoneField
              label={t("timeZone")}
              path="schedule.timeZone"
              value={draft.timeZone}
              onChange={(event) => edit({ timeZone: event.target.value })}
            />
            <ChoiceField
              label={t("unit.label")}
              value={draft.unit}
              choices={PERIOD_UNITS}
              word={(unit) => t(`unit.${unit}`)}
              onChange={(unit) => edit({ unit })}
            />
            <NumberField name="offset" {...props} />
            <CalendarField {...props} />
          </>
        )}
      </div>
      {draft.scheduleKind === "cron" && <SchedulePreview draft={draft} />}
    </FormSection>
  );
}
