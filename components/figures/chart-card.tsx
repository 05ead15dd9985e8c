import { ChartColumn, Table2 } from "lucide-react";
import { useTranslations } from "next-intl";
import dynamic from "next/dynamic";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CsvButton, type CsvProps } from "./csv-button";
import type { DrawingProps } from "./drawing";
import { FigureTable } from "./figure-table";

// The chart library is large, and draws nothing until it can measure the page.
const Drawing = dynamic(() => import("./drawing"), { ssr: false }) as <Row>(props: DrawingProps<Row>) => ReactNode;

const MOST_RANKED = 10;
const RANK_HEIGHT = 36;
const HEIGHT = 224;

export interface ChartCardProps<Row> extends DrawingProps<Row>, CsvProps<Row> {
  /** Heads the column of `labelOf`. */
  heading: string;
  /** What the table shows in the place of `labelOf`, such as a link. */
  nameOf?: (row: Row) => ReactNode;
  /** What is said where there is nothing to draw. */
  empty: string;
}

/** A chart that can also be read as a table, and saved as CSV. */
export function ChartCard<Row>(props: ChartCardProps<Row>): ReactNode {
  const { title, shape, rows, measures, heading, labelOf, nameOf = labelOf, keys, empty } = props;
  const t = useTranslations("figures.chart");
  const [asTable, setAsTable] = useState(false);
  const drawn = measures.filter(({ colour }) => colour);
  const hasValue = (row: Row): boolean =>
    drawn.some(({ of, unit }) => (unit === "count" ? of(row) !== 0 : of(row) !== null));
  if (!rows.some(hasValue))
    return (
      <Card title={title}>
        <p className="py-8 text-center text-sm text-muted">{empty}</p>
      </Card>
    );

  const shown = shape === "ranking" ? rows.slice(0, MOST_RANKED) : rows;
  const actions = (
    <div className="-mr-2 flex">
      <Button
        variant="quiet"
        size="small"
        icon={asTable ? ChartColumn : Table2}
        aria-label={t(asTable ? "showChartOf" : "showTableOf", { title })}
        onClick={() => setAsTable(!asTable)}
      >
        {t(asTable ? "showChart" : "showTable")}
      </Button>
      <CsvButton {...props} />
    </div>
  );
  return (
    <Card title={title} aside={actions} flush={asTable} className="overflow-hidden">
      {asTable ? (
        <FigureTable
          {...{ heading, rows, nameOf, measures }}
          label={title}
          keyOf={(row) => JSON.stringify(keys.map(([, of]) => of(row)))}
          className="max-h-96"
        />
      ) : (
        <>
          <ul className="mb-2 flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
            {drawn.map(({ name, colour }) => (
              <li key={name} className="flex items-center gap-1.5">
                <span className="size-2.5 shrink-0 rounded-xs" style={{ background: colour }} />
                {name}
              </li>
            ))}
          </ul>
          <div style={{ height: shape === "ranking" ? shown.length * RANK_HEIGHT + 8 : HEIGHT }}>
            <Drawing {...props} rows={shown} measures={drawn} />
          </div>
          {shown.length < rows.length && (
            <p className="mt-1 text-xs text-muted">{t("firstOf", { shown: shown.length, count: rows.length })}</p>
          )}
        </>
      )}
    </Card>
  );
}
