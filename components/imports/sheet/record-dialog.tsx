import { PenLine } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { SelectField, TextArea, TextField, ZoneField, type Option } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { usePreferences } from "@/components/ui/preferences-context";
import { EFFECT_STATES, RUN_STATUSES } from "@/lib/rules/decision/report";
import { useFieldName } from "./field-words";
import { sendFile, type Attempt } from "./use-import";

/** One record typed by hand. It goes the way of a file with one row, so it is read, corrected and audited alike. */
export function RecordDialog({
  disabled,
  onStored,
}: {
  disabled: boolean;
  onStored: (attempt: Attempt) => void;
}): ReactNode {
  const t = useTranslations("importing.byHand");
  const states = useTranslations("states");
  const fieldName = useFieldName();
  const { ownZone } = usePreferences();
  const field = (name: string): { name: string; label: string } => ({ name, label: fieldName(name) });
  const notKnown: Option = ["", t("notRecorded")];

  async function store({ timeZone, ...record }: FormValues): Promise<void> {
    const [file, choices] = [new Blob([JSON.stringify(record)]), { timeZone: timeZone?.trim() }];
    onStored({ file, choices, dryRun: false, answer: await sendFile(file, choices, { dryRun: false }) });
  }

  return (
    <FormDialog
      wide
      trigger={
        <Button icon={PenLine} disabled={disabled}>
          {t("title")}
        </Button>
      }
      title={t("title")}
      description={t("lead")}
      submitLabel={t("submit")}
      onSubmit={store}
    >
      <div className="grid items-start gap-x-4 gap-y-3 sm:grid-cols-2">
        <TextField {...field("job")} required maxLength={200} />
        <TextField {...field("runId")} maxLength={200} />
        <TextField {...field("period")} maxLength={200} hint={t("periodHint")} />
        <TextField {...field("input.id")} />
        <TextField {...field("startedAt")} type="datetime-local" />
        <TextField {...field("lastSeenAt")} type="datetime-local" />
        <ZoneField {...field("timeZone")} defaultValue={ownZone} />
        <SelectField
          {...field("status")}
          options={[notKnown, ...RUN_STATUSES.map((status): Option => [status, states(`runStatus.${status}`)])]}
        />
        <TextField {...field("lastStage")} maxLength={100} hint={t("stageHint")} />
        <SelectField
          {...field("external")}
          options={[notKnown, ...EFFECT_STATES.map((state): Option => [state, states(`effect.${state}`)])]}
        />
        <TextField {...field("artifact.location")} />
        <TextField {...field("nextOwner")} maxLength={200} />
        <TextArea {...field("reason")} rows={2} className="sm:col-span-2" />
      </div>
    </FormDialog>
  );
}
