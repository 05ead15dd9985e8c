import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { SelectField, type Option } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import type { Field, ColumnMapping as Mapping, SheetColumn, SheetLayout } from "@/lib/protocol/sheet-layout";
import { useFieldName } from "./field-words";

interface Props {
  layout: SheetLayout;
  fields: Field[];
  mapping: Mapping;
  onChange: (mapping: Mapping) => void;
}

const LEAVE_OUT = "-";

export function ColumnMapping({ layout, fields, mapping, onChange }: Props): ReactNode {
  const t = useTranslations("importing.columns");
  const fieldName = useFieldName();
  const isMapped = ({ header }: SheetColumn): boolean => Object.hasOwn(mapping, header);

  function choose(header: string, value: string): void {
    const others = Object.fromEntries(Object.entries(mapping).filter(([name]) => name !== header));
    onChange(value ? { ...others, [header]: value === LEAVE_OUT ? null : (value as Field) } : others);
  }

  function selects(columns: SheetColumn[]): ReactNode {
    return (
      <div className="grid gap-x-4 gap-y-3 sm:grid-cols-2 lg:grid-cols-4">
        {columns.map((column) => {
          const { header, samples, unknown } = column;
          const own = isMapped(column) ? t("asRead") : unknown ? t("choose") : column.fields.map(fieldName).join(" / ");
          const options: Option[] = [
            ["", own],
            [LEAVE_OUT, t("leaveOut")],
            ...fields.map((field): Option => [field, fieldName(field)]),
          ];
          return (
            <SelectField
              key={header}
              label={header}
              hint={<span className="block truncate">{samples.join(", ") || t("noValues")}</span>}
              className={clsx("wrap-anywhere", unknown && "tone-amber [&>select]:border-tone")}
              options={options}
              value={isMapped(column) ? (mapping[header] ?? LEAVE_OUT) : ""}
              onChange={(event) => choose(header, event.target.value)}
            />
          );
        })}
      </div>
    );
  }

  // A column stays where it is once it is mapped, so that the focus is not lost.
  const open = layout.columns.filter((column) => column.unknown || isMapped(column));
  const known = layout.columns.filter((column) => !open.includes(column));
  return (
    <Card title={t("title")}>
      <div className="space-y-3">
        {layout.missing.map((field) => (
          <Notice key={field} role="alert" tone="tone-amber" title={t(`missing.${field}`)} />
        ))}
        {layout.columns.some(({ unknown }) => unknown) && <p className="text-sm text-muted">{t("lead")}</p>}
        {open.length > 0 && selects(open)}
        {known.length > 0 && <Disclosure summary={t("known", { count: known.length })}>{selects(known)}</Disclosure>}
      </div>
    </Card>
  );
}
