import { Download } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { csvFile, type CsvCell } from "@/lib/base/csv";
import { formatTime } from "@/lib/base/format-time";
import type { Stats } from "@/lib/protocol/figures";
import type { Measure } from "./measures";

/** Such as `stops_2026-10-01_2026-10-31.csv`. */
export function csvName(subject: string, { from, to, timeZone }: Stats): string {
  const day = (time: number): string => formatTime(time, timeZone).slice(0, 10);
  return `${[subject, ...(from && to ? [day(Date.parse(from)), day(Date.parse(to) - 1)] : [])].join("_")}.csv`;
}

export interface CsvProps<Row> {
  title: string;
  fileName: string;
  rows: Row[];
  /** The columns that say what a row is of. */
  keys: [heading: string, of: (row: Row) => CsvCell][];
  measures: Measure<Row>[];
}

/** The file is made from what the page has, so it cannot differ from what is shown. Its numbers are not rounded. */
export function CsvButton<Row>({ title, fileName, rows, keys, measures }: CsvProps<Row>): ReactNode {
  const t = useTranslations("figures.csv");
  function save(): void {
    const text = csvFile([
      [...keys.map(([heading]) => heading), ...measures.map(({ name, unit }) => t(`heading.${unit}`, { name }))],
      ...rows.map((row) => [...keys.map(([, of]) => of(row)), ...measures.map(({ of }) => of(row))]),
    ]);
    const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: fileName }).click();
    URL.revokeObjectURL(href);
  }
  return (
    <Button variant="quiet" size="small" icon={Download} aria-label={t("label", { title })} onClick={save}>
      CSV
    </Button>
  );
}
