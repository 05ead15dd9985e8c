import { createColumnHelper, tableFeatures, useTable } from "@tanstack/react-table";
import { ArrowDown, ArrowUp, ChevronsUpDown } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useRowKeys } from "@/components/ui/row-link";
import { Ago, JobZone } from "@/components/ui/time";
import type { TriageRow } from "@/lib/protocol/periods";
import { ExternalCell, JobCell, OwnerCell, StagesCell, StateCell } from "./triage-cells";
import { SORTS } from "./triage-filter";
import type { TriageFilterControl } from "./use-triage-filter";

// The server sorts, filters and pages, so the table needs none of those features.
const features = tableFeatures({});
const column = createColumnHelper<typeof features, TriageRow>();
const columns = column.columns([
  column.display({ id: "job", cell: ({ row }) => <JobCell stop={row.original} /> }),
  column.display({ id: "state", cell: ({ row }) => <StateCell stop={row.original} /> }),
  column.display({ id: "stages", cell: ({ row }) => <StagesCell stop={row.original} /> }),
  column.display({ id: "external", cell: ({ row }) => <ExternalCell stop={row.original} /> }),
  column.display({ id: "age", cell: ({ row }) => <Ago at={row.original.since} /> }),
  column.display({ id: "owner", cell: ({ row }) => <OwnerCell stop={row.original} /> }),
]);

// In a narrow window the first two cells take a line each, and the rest share one.
const CELL_LAYOUT = {
  job: "w-full lg:w-[26%]",
  state: "w-full lg:w-[38%]",
  stages: "",
  external: "lg:whitespace-nowrap",
  age: "max-lg:order-last max-lg:ml-auto max-lg:text-muted",
  owner: "max-lg:text-muted lg:whitespace-nowrap",
};

type ColumnId = keyof typeof CELL_LAYOUT;

function ColumnHeader({ id, filter }: { id: ColumnId; filter: TriageFilterControl }): ReactNode {
  const t = useTranslations("triage.column");
  const sort = SORTS.find((candidate) => candidate === id);
  if (!sort) return <th scope="col">{t(id)}</th>;
  const direction = filter.sort !== sort ? undefined : filter.desc ? "descending" : "ascending";
  const Icon = direction ? { ascending: ArrowUp, descending: ArrowDown }[direction] : ChevronsUpDown;
  const next = direction === "descending" ? { sort: null, desc: null } : { sort, desc: direction === "ascending" };
  return (
    <th scope="col" aria-sort={direction}>
      <button
        type="button"
        className="flex min-h-6 items-center gap-1 hover:text-ink"
        onClick={() => filter.change(next)}
      >
        {t(id)}
        <Icon className="size-3" />
      </button>
    </th>
  );
}

export function TriageTable({ rows, filter }: { rows: TriageRow[]; filter: TriageFilterControl }): ReactNode {
  const t = useTranslations("triage");
  const table = useTable({ features, columns, data: rows, getRowId: ({ job, period }) => `${job}\n${period}` });
  useRowKeys();
  return (
    <table aria-label={t("openStops")} className="data-table stacked">
      <thead>
        <tr>
          {table.getAllLeafColumns().map(({ id }) => (
            <ColumnHeader key={id} id={id as ColumnId} filter={filter} />
          ))}
        </tr>
      </thead>
      <tbody>
        {table.getRowModel().rows.map((row) => (
          <tr key={row.id}>
            <JobZone value={row.original.timeZone}>
              {row.getAllCells().map((cell) => (
                <td key={cell.column.id} className={CELL_LAYOUT[cell.column.id as ColumnId]}>
                  <table.FlexRender cell={cell} />
                </td>
              ))}
            </JobZone>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
