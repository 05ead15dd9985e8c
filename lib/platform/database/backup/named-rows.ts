import type { Table, Tables, Values } from "@/lib/platform/database/tables";

/** A row by its columns' names, so that it fits the same table of another release. */
export type NamedRow = Record<string, Values[number] | undefined>;

export function nameRow({ columns }: Table, values: Values): NamedRow {
  return Object.fromEntries(columns.map(({ name }, at) => [name, values[at]]));
}

async function findTable(tables: Tables, name: string): Promise<Table | undefined> {
  return (await tables.list()).find((table) => table.name === name);
}

/** None where this release has no such table. */
export async function readNamedRows(
  tables: Tables,
  name: string,
  isWanted: (row: NamedRow) => boolean = () => true,
): Promise<NamedRow[]> {
  const table = await findTable(tables, name);
  if (!table) return [];
  const rows: NamedRow[] = [];
  for await (const page of tables.pages(table))
    rows.push(...page.map((values) => nameRow(table, values)).filter(isWanted));
  return rows;
}

/** A column that the table lacks is left out, and one that the rows lack gets its default. */
export async function insertNamedRows(tables: Tables, name: string, rows: NamedRow[]): Promise<void> {
  const [table, [first]] = [await findTable(tables, name), rows];
  if (!table) throw new Error(`The migrations made no table "${name}".`);
  if (!first) return;
  const columns = table.columns.filter((column) => column.name in first);
  await tables.insert(
    { ...table, columns },
    rows.map((row) => columns.map((column) => row[column.name] ?? null)),
  );
}
