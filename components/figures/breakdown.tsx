import { parseAsString, useQueryState } from "nuqs";
import { useDeferredValue, useState, type ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Pager } from "@/components/ui/pagers";
import type { Figures } from "@/lib/protocol/figures";
import { CsvButton, type CsvProps } from "./csv-button";
import { FigureTable } from "./figure-table";
import { useMeasure, useStateMeasures, type FigureName } from "./measures";

const SHOWN: FigureName[] = [
  "periods",
  "successRate",
  "firstTimeRate",
  "stops",
  "stopped",
  "nights",
  "acknowledge",
  "recover",
  "meanDuration",
  "longestDuration",
  "cost",
];
const IN_THE_FILE_TOO: FigureName[] = [
  "ok",
  "firstTime",
  "recovered",
  "waiting",
  "closed",
  "underWay",
  "paused",
  "rated",
  "resumes",
  "runs",
];
const COLUMNS = ["name", ...SHOWN];

const PAGE_SIZE = 500;
/** These come with the page, which so answers sooner. The browser draws the rest. */
const FIRST_ROWS = 30;

interface Props<Row> extends Omit<CsvProps<Row>, "measures"> {
  heading: string;
  /** The part of the address that holds its order: a column, after a minus sign for the largest first. */
  sortParam: string;
  keyOf: (row: Row) => string;
  nameOf: (row: Row) => ReactNode;
}

/** The main figures of each job or tag, in a table that can be sorted. `rows` come in the order of their names. */
export function Breakdown<Row extends Figures>({ sortParam, rows, ...props }: Props<Row>): ReactNode {
  const [measure, states] = [useMeasure(), useStateMeasures()];
  const [sort, setSort] = useQueryState(sortParam, parseAsString.withDefault("-stops"));
  const [chosenPage, setPage] = useState(1);
  const count = useDeferredValue(PAGE_SIZE, FIRST_ROWS);

  const measures = SHOWN.map((figure) => measure(figure));
  const descending = sort.startsWith("-");
  const column = Math.max(0, COLUMNS.indexOf(sort.replace(/^-/, "")));
  const valueOf = measures[column - 1]?.of;
  // A row with no value comes last, either way.
  const place = (row: Row): number => {
    const value = valueOf?.(row) ?? null;
    return value === null ? Number.MAX_VALUE : descending ? -value : value;
  };
  const sorted = !valueOf && descending ? rows.toReversed() : rows.toSorted((a, b) => place(a) - place(b));
  const page = Math.min(chosenPage, Math.ceil(rows.length / PAGE_SIZE));

  function onSort(next: number): void {
    const largestFirst = next === column ? !descending : next > 0 && measures[next - 1]?.unit !== "rate";
    void setSort(`${largestFirst ? "-" : ""}${COLUMNS[next]}`);
    setPage(1);
  }

  const inFile = [...measures, ...IN_THE_FILE_TOO.map((figure) => measure(figure)), ...states];
  return (
    <>
      <Card
        flush
        title={props.title}
        className="overflow-hidden"
        aside={
          <div className="-mr-2">
            <CsvButton {...props} rows={sorted} measures={inFile} />
          </div>
        }
      >
        <FigureTable
          {...props}
          label={props.title}
          rows={sorted.slice((page - 1) * PAGE_SIZE).slice(0, count)}
          measures={measures}
          sorting={{ column, descending, onSort }}
          className="max-h-[75vh] will-change-scroll"
        />
      </Card>
      <Pager page={page} pageSize={PAGE_SIZE} total={rows.length} onPage={setPage} />
    </>
  );
}
