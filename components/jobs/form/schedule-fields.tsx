import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { ChoiceField } from "@/components/ui/choice-field";
import { TextField } from "@/components/ui/fields";
import { FormSection } from "@/components/ui/form-section";
import { ZoneField } from "@/components/ui/zone-field";
import { PERIOD_UNITS } from "@/lib/rules/schedule/types";
import { CalendarField } from "./calendar-field";
import type { DraftProps } from "./draft";
import { NumberField } from "./number-field";
import { SchedulePreview } from "./schedule-preview";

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
              required
              spellCheck={false}
              autoCapitalize="off"
              value={draft.cron}
              onChange={(event) => edit({ cron: event.target.value })}
            />
            <ZoneField
              label={t("timeZone")}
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
