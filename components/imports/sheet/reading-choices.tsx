import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import { SelectField, type Option } from "@/components/ui/fields";
import { ENCODINGS, type SheetLayout } from "@/lib/protocol/sheet-layout";
import type { Choices } from "./send-file";

interface Props {
  layout: SheetLayout | undefined;
  choices: Choices;
  onChange: (change: Choices) => void;
}

/** For what a file does not say about itself. */
export function ReadingChoices({ layout, choices, onChange }: Props): ReactNode {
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
