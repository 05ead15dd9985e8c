import { clsx } from "clsx";
import { Download } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { buttonClass, Button } from "@/components/ui/button";
import { Card, PANEL } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { SelectField, TextArea, TextField, ZoneField, type Option } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { usePreferences } from "@/components/ui/preferences-context";
import { ENCODINGS, type Field, type SheetLayout } from "@/lib/protocol/sheet-layout";
import { ColumnMapping } from "./column-mapping";
import { ImportOutcome } from "./import-outcome";
import { RecordDialog } from "./record-dialog";
import { RememberedNotice } from "./remembered-mappings";
import { useImport, type Attempt, type Choices } from "./use-import";
import { WordMapping } from "./word-mapping";

const SAMPLE_CSV = `job,period,runId,status,startedAt,lastSeenAt,lastStage,external,reason
daily-report,2026-10-02,a1,failed,2026-10-03 09:00,2026-10-03 09:04,save,unknown,notify timed out`;

/** For a team that has no sheet yet. The reader's own language comes first. */
function StartingPoints({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations("importing.format");
  const languages = useLocale() === "ja" ? (["ja", "en"] as const) : (["en", "ja"] as const);
  return (
    <Card title={t("title")}>
      <p className="mb-3 max-w-3xl text-sm text-muted">{t("body")}</p>
      <CodeBlock label="runs.csv" text={SAMPLE_CSV} />
      <div className="mt-3 flex flex-wrap gap-2">
        {languages.map((language) => (
          <a key={language} href={`/api/v1/imports/template?language=${language}`} download className={buttonClass()}>
            <Download />
            {t(`template.${language}`)}
          </a>
        ))}
        {children}
      </div>
    </Card>
  );
}

interface ReadingChoicesProps {
  layout: SheetLayout | undefined;
  choices: Choices;
  onChange: (change: Choices) => void;
}

/** For what a file does not say about itself. */
function ReadingChoices({ layout, choices, onChange }: ReadingChoicesProps): ReactNode {
  const t = useTranslations("importing.reading");
  const select = (
    name: "worksheet" | "encoding" | "dateOrder",
    options: Option[],
    value = choices[name] ?? "",
  ): ReactNode => (
    <SelectField
      label={t(name)}
      options={options}
      value={value}
      onChange={(event) => onChange({ [name]: event.target.value || undefined })}
    />
  );
  const worksheets = layout?.worksheets ?? [];
  const unchosen: Option[] = layout?.needsWorksheet ? [["", t("chooseWorksheet")]] : [];
  const found = layout?.encoding && !choices.encoding ? t("found", { encoding: layout.encoding }) : t("automatic");
  return (
    <>
      {worksheets.length > 1 && (
        <div className="max-w-xs">
          {select(
            "worksheet",
            [...unchosen, ...worksheets.map((name): Option => [name, name])],
            choices.worksheet ?? (layout?.needsWorksheet ? "" : (layout?.worksheet ?? "")),
          )}
        </div>
      )}
      <Disclosure summary={t("title")}>
        <div className="grid max-w-2xl gap-4 sm:grid-cols-2">
          {select("encoding", [["", found], ...ENCODINGS.map((name): Option => [name, name])])}
          {select("dateOrder", [
            ["", t("automatic")],
            ["day first", t("dayFirst")],
            ["month first", t("monthFirst")],
            ["year first", t("yearFirst")],
          ])}
        </div>
      </Disclosure>
    </>
  );
}

interface MappingProps {
  attempt: Attempt;
  fields: Field[];
  onChange: (change: Choices) => void;
}

const UNMAPPED: Choices = { mapping: undefined, words: undefined, remembered: undefined };

/** A change sends the whole mapping in place of the remembered one, so that a choice can be taken back too. */
function Mapping({ attempt: { layout, remembered, choices }, fields, onChange }: MappingProps): ReactNode {
  if (!layout) return null;
  const { mapping = {}, words = {} } = choices.remembered === "replace" ? choices : layout.applied;
  const change = (part: Choices): void => onChange({ mapping, words, ...part, remembered: "replace" });
  return (
    <>
      {remembered && <RememberedNotice remembered={remembered} onForgotten={() => onChange(UNMAPPED)} />}
      <ColumnMapping layout={layout} fields={fields} mapping={mapping} onChange={(next) => change({ mapping: next })} />
      <WordMapping words={layout.words} mapping={words} onChange={(next) => change({ words: next })} />
    </>
  );
}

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
    // A file that was fixed keeps the choices made for it. Its headers may have changed, so they replace nothing.
    preview(next, file instanceof File && file.name === next?.name ? { ...choices, remembered: undefined } : {});
  }

  /** With the mapping that the preview used, whatever someone else has had remembered since. */
  function store({ file: previewed, choices: chosen, layout, answer }: Attempt): void {
    setChoices({ ...choices, ...UNMAPPED });
    const remembered = answer?.mappingChanged ? "replace" : "ignore";
    void send(previewed, { ...chosen, ...layout?.applied, remembered }, false);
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
              // Choosing the same file again, once it is fixed, must count as a change.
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
                setChoices({ ...choices, remembered: undefined });
                setFile(target.value ? new Blob([target.value]) : undefined);
                show(undefined);
              }}
            />
          </Disclosure>
          <ReadingChoices
            layout={attempt?.layout}
            choices={choices}
            onChange={(change) => preview(file, { ...choices, ...(!("dateOrder" in change) && UNMAPPED), ...change })}
          />
        </fieldset>
      </Form>
      {attempt?.dryRun && (
        <Mapping attempt={attempt} fields={fields} onChange={(change) => preview(file, { ...choices, ...change })} />
      )}
      {attempt && (
        <ImportOutcome
          key={attempt.answer?.corrections[0]?.recordId}
          attempt={attempt}
          onImport={() => store(attempt)}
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
