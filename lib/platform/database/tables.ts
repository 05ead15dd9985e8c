// Whole tables, for copying a database. They are read from its own catalogue, so a new one cannot be forgotten.

export interface Column {
  name: string;
  type: "plain" | "boolean" | "time" | "bytes";
}

export interface Table {
  name: string;
  columns: Column[];
  /** The tables that its foreign keys point to. */
  parents: string[];
  /** The last ID given out, where the database numbers its rows. Deleted rows can put it beyond the highest. */
  lastId: number | null;
}

/** One row, in the order of the table's columns, and the same from either database. A time is in Unix milliseconds. */
export type Values = (string | number | boolean | Uint8Array | null)[];

/** On one connection. The caller opens the transaction, and so chooses the snapshot. */
export interface Tables {
  /** Every table, `Migration` too, each after those that it points to. */
  list(): Promise<Table[]>;
  count(table: Table): Promise<number>;
  pages(table: Table): AsyncIterable<Values[]> | Iterable<Values[]>;
  insert(table: Table, rows: Values[]): Promise<void>;
  /** Makes the next ID follow `table.lastId`. */
  continueIds(table: Table): Promise<void>;
}

/** Without a copy. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);

export const PAGE_ROWS = 500;

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const columnList = (table: Table): string => table.columns.map(({ name }) => quoted(name)).join(", ");

export function parentsFirst(tables: Table[]): Table[] {
  const placed = new Map<string, Table>();
  while (placed.size < tables.length) {
    const next = tables.find(({ name, parents }) => !placed.has(name) && parents.every((parent) => placed.has(parent)));
    if (!next) throw new Error("The tables' foreign keys form a circle, so they cannot be copied in order.");
    placed.set(next.name, next);
  }
  return [...placed.values()];
}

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
  await insertInto(tables, await tables.list(), name, rows);
}

/** The same for a caller that has the list of tables. */
export async function insertInto(tables: Tables, all: Table[], name: string, rows: NamedRow[]): Promise<void> {
  const [table, [first]] = [all.find((each) => each.name === name), rows];
  if (!table) throw new Error(`The migrations made no table "${name}".`);
  if (!first) return;
  const columns = table.columns.filter((column) => column.name in first);
  await tables.insert(
    { ...table, columns },
    rows.map((row) => columns.map((column) => row[column.name] ?? null)),
  );
}
