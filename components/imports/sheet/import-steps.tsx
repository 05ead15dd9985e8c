import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { TextArea, TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { usePreferences } from "@/components/ui/preferences-context";
import { ZoneField } from "@/components/ui/zone-field";
import type { Field } from "@/lib/connectors/sheet/columns";
import { ColumnMapping } from "./column-mapping";
import { ImportOutcome } from "./import-outcome";
import { ReadingChoices } from "./reading-choices";
import { RecordDialog } from "./record-dialog";
import type { Choices } from "./send-file";
import { StartingPoints } from "./starting-points";
import { useImport } from "./use-import";

export function ImportSteps({ fields }: { fields: Field[] }): ReactNode {
  const t = useTranslations("importing");
  const { ownZone } = usePreferences();
  const [file, setFile] = useState<Blob>();
  const [zone, setZone] = useState<string>();
  const [choices, setChoices] = useState<Choices>({});
  const { attempt, send, show } = useImport();
  const storing = !!attempt?.progress && !attempt.dryRun;

  function preview(next: Blob | undefined, chosen: Choices): void {
    setFile(next);
    setChoices(chosen);
    if (next) void send(next, { ...chosen, timeZone: (zone ?? ownZone).trim() }, true);
  }

  function choose(next: File | undefined): void {
    // A file that was mended keeps its mapping.
    preview(next, file instanceof File && file.name === next?.name ? choices : {});
  }

  return (
    <>
      <Form className={clsx(PANEL, "p-4 sm:p-5")} onSubmit={() => preview(file, choices)}>
        <fieldset disabled={storing} className="min-w-0 space-y-2">
          <div className="grid items-start gap-4 md:grid-cols-[2fr_1fr_auto]">
            <TextField
              label={t("file")}
              hint={t("fileHint")}
              type="file"
              required={!file}
              // Choosing the same file again, once it is mended, must count as a change.
              onClick={(event) => (event.currentTarget.value = "")}
              onChange={({ target }) => choose(target.files?.[0])}
            />
            <ZoneField
              label={t("timeZone")}
              hint={t("timeZoneHint")}
              required={false}
              value={zone ?? ownZone}
              onChange={({ target }) => {
                setZone(target.value);
                show(undefined);
              }}
            />
            <Button type="submit" className="md:mt-6">
              {t("preview")}
            </Button>
          </div>
          <Disclosure summary={t("paste.title")}>
            <TextArea
              label={t("paste.label")}
              rows={6}
              maxLength={undefined}
              spellCheck={false}
              onChange={({ target }) => {
                setFile(target.value ? new Blob([target.value]) : undefined);
                show(undefined);
              }}
            />
          </Disclosure>
          <ReadingChoices
            layout={attempt?.layout}
            choices={choices}
            onChange={(change) => preview(file, { ...choices, ...change })}
          />
        </fieldset>
      </Form>
      {attempt?.dryRun && attempt.layout && (
        <ColumnMapping
          layout={attempt.layout}
          fields={fields}
          mapping={choices.mapping ?? {}}
          onChange={(mapping) => preview(file, { ...choices, mapping })}
        />
      )}
      {attempt && (
        <ImportOutcome
          key={attempt.answer?.corrections[0]?.recordId}
          attempt={attempt}
          onImport={() => send(attempt.file, attempt.choices, false)}
        />
      )}
      {(!attempt || !attempt.dryRun) && (
        <StartingPoints>
          <RecordDialog disabled={storing} onStored={show} />
        </StartingPoints>
      )}
    </>
  );
}
