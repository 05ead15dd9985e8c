import { clsx } from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { ReactNode } from "react";
import { useFigureFormats } from "./formats";
import type { Measure } from "./measures";

/** Column 0 is that of the rows' names. */
export interface Sorting {
  column: number;
  descending: boolean;
  onSort: (column: number) => void;
}

interface Props<Row> {
  label: string;
  heading: string;
  rows: Row[];
  keyOf: (row: Row) => string;
  nameOf: (row: Row) => ReactNode;
  measures: Measure<Row>[];
  sorting?: Sorting;
  className?: string;
}

export function FigureTable<Row>(props: Props<Row>): ReactNode {
  const { label, heading, rows, keyOf, nameOf, measures, sorting, className } = props;
  const format = useFigureFormats();
  const Arrow = sorting?.descending ? ArrowDown : ArrowUp;
  return (
    // A keyboard has to reach what scrolls.
    <div role="group" aria-label={label} tabIndex={0} className={clsx("overflow-auto -outline-offset-2", className)}>
      <table className="w-full text-right text-sm tabular-nums [&_:is(th,td)]:px-2.5 [&_:is(th,td)]:py-1.5 [&_:is(th,td):first-child]:pl-4 [&_:is(th,td):last-child]:pr-4">
        <thead className="sticky top-0 z-10 bg-surface text-xs text-muted shadow-[0_1px_var(--color-line)]">
          <tr>
            {[heading, ...measures.map(({ name }) => name)].map((name, column) => (
              <th
                key={name}
                scope="col"
                aria-sort={sorting?.column === column ? (sorting.descending ? "descending" : "ascending") : undefined}
                className={clsx(
                  "align-bottom font-medium",
                  column === 0 ? "left-0 bg-surface text-left max-lg:sticky" : "min-w-20",
                )}
              >
                {sorting ? (
                  <button
                    type="button"
                    className="inline-flex min-h-6 items-end gap-1 [text-align:inherit] hover:text-ink"
                    onClick={() => sorting.onSort(column)}
                  >
                    {name}
                    {sorting.column === column && <Arrow className="size-3.5 text-ink" />}
                  </button>
                ) : (
                  name
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="[&_td]:whitespace-nowrap [&_th]:min-w-36 [&_th]:text-left [&_th]:font-medium [&_th]:wrap-anywhere [&>tr]:border-t [&>tr]:border-line">
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              <th scope="row" className="left-0 bg-surface max-lg:sticky">
                {nameOf(row)}
              </th>
              {measures.map(({ name, unit, of }) => (
                <td key={name}>{format[unit](of(row))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
