import { clsx } from "clsx";
import { useId, type ReactNode } from "react";
import { PeriodHeading } from "@/components/handoffs/handoff-card";
import { EntryPlanLink } from "@/components/periods/plan-links";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { useTranslator } from "@/components/ui/preferences-context";
import { headingOf, type Column, type Section, type TextRow } from "@/lib/features/shifts/shift-text";
import { decisionPath } from "@/lib/protocol/links";

type Props = Section & {
  /** For each row, the plan that it is about. */
  planIds?: (string | undefined)[];
};

function Cell({ row, column, planId }: { row: TextRow; column: Column; planId?: string }): ReactNode {
  if (column === "what" && planId) {
    return (
      <span className="flex flex-col items-start">
        {row.what} <EntryPlanLink planId={planId} />
      </span>
    );
  }
  if (column !== "job" || !row.job || !row.period) return row[column];
  return (
    <Link href={decisionPath(row.job, row.period)} className="link">
      {row.job}
    </Link>
  );
}

const WIDTHS: Partial<Record<Column, string>> = {
  at: "w-[17%]",
  until: "w-[17%]",
  job: "w-[16%]",
  period: "w-[12%]",
  owner: "w-[12%]",
  what: "w-[21%]",
};

/** On a phone each row becomes a list of labelled lines. On paper it is always a table. */
function Table({ name, columns, rows, planIds }: Props): ReactNode {
  const t = useTranslator();
  return (
    <table className="w-full table-fixed text-left text-sm not-print:max-sm:block">
      <thead className="not-print:max-sm:hidden">
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col" className={clsx("py-1.5 pr-3 text-xs font-medium text-muted", WIDTHS[column])}>
              {headingOf(t, name, column)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody className="not-print:max-sm:block">
        {rows.map((row, position) => (
          <tr key={position} className="border-t border-line align-top not-print:max-sm:block not-print:max-sm:py-2">
            {columns.map((column) => (
              <td
                key={column}
                className={clsx(
                  "py-1.5 pr-3 whitespace-pre-line [word-break:auto-phrase] wrap-anywhere not-print:max-sm:p-0",
                  row[column] ? "not-print:max-sm:flex" : "not-print:max-sm:hidden",
                )}
              >
                <span className="w-24 shrink-0 text-muted sm:hidden print:hidden">{headingOf(t, name, column)}</span>
                <Cell row={row} column={column} planId={planIds?.[position]} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Handoffs({ name, columns, rows }: Section): ReactNode {
  const t = useTranslator();
  return rows.map((row, position) => (
    <article key={position} className="space-y-2 border-t border-line py-3">
      <PeriodHeading job={row.job ?? ""} period={row.period ?? ""} />
      <Facts>
        {columns
          .filter((column) => row[column])
          .map((column) => (
            <Fact key={column} label={headingOf(t, name, column)}>
              <span className={clsx("whitespace-pre-line", column === "changes" && "tone-amber font-medium text-tone")}>
                {row[column]}
              </span>
            </Fact>
          ))}
      </Facts>
    </article>
  ));
}

export function ShiftSection({ section }: { section: Props }): ReactNode {
  const id = useId();
  const { name, title, rows, remark } = section;
  const Rows = name === "handoffs" ? Handoffs : Table;
  return (
    <section aria-labelledby={id}>
      <h2
        id={id}
        className={clsx(
          "mb-1 text-lg font-semibold",
          name === "unwatched" && rows.length > 0 && "tone-amber text-tone",
        )}
      >
        {title}
      </h2>
      {rows.length > 0 && <Rows {...section} />}
      {remark && <p className="text-sm text-muted">{remark}</p>}
    </section>
  );
}
