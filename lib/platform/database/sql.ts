// Code uses Prisma, and comes here only for a statement that Prisma cannot say, or cannot send fast enough: one that
// every record or ping waits for, or that takes rows in bulk.
import { driver, read } from "./database";
import type { Prisma, Row, Tx } from "./driver";
import { quoted } from "./tables";

/** For an `in` list. A statement takes only so many parameters, and Prisma cannot split one that is ordered or grouped. */
export const IDS_AT_ONCE = 500;

/** `sql` is ours and must suit both databases; users' text goes in `parameters`. */
export async function query<Result>(sql: string, ...parameters: unknown[]): Promise<Result[]> {
  return driver().direct(read()).select(sql, parameters) as Result[] | Promise<Result[]>;
}

/** The same for a statement that changes rows. */
export async function execute(tx: Tx, sql: string, ...parameters: unknown[]): Promise<void> {
  await driver().direct(tx).change(sql, [parameters]);
}

type ModelRow<Table extends Prisma.ModelName> = Prisma.TypeMap["model"][Table]["payload"]["scalars"];

/** The whole rows whose column has one of these values, in no order. */
export async function findRows<Table extends Prisma.ModelName>(
  table: Table,
  column: keyof ModelRow<Table> & string,
  values: (string | number)[],
): Promise<ModelRow<Table>[]> {
  if (values.length === 0) return [];
  const { condition, parameter } = driver().oneOf([...new Set(values)]);
  return query(`SELECT * FROM ${quoted(table)} WHERE ${quoted(column)} ${condition}`, parameter);
}

/** Makes `wanted` a table of that name, and gives the condition under which a row `t` equals one of it. */
function matching(table: Prisma.ModelName, wanted: Row[]): { begin: string; same: string; json: string } {
  const keys = Object.keys(wanted[0] ?? {});
  const { select, json } = driver().rowSource(table, keys, wanted);
  const same = keys.map((name) => `t.${quoted(name)} = wanted.${quoted(name)}`).join(" AND ");
  return { begin: `WITH wanted (${keys.map(quoted).join(", ")}) AS (${select})`, same, json };
}

/** These columns of the rows that equal one of `wanted`, with one index seek for each. All of it has the same columns. */
export async function findMatching<Table extends Prisma.ModelName, Column extends keyof ModelRow<Table> & string>(
  table: Table,
  wanted: Partial<ModelRow<Table>>[],
  columns: readonly Column[],
): Promise<Pick<ModelRow<Table>, Column>[]> {
  if (wanted.length === 0) return [];
  const { begin, same, json } = matching(table, wanted);
  const list = columns.map((name) => `t.${quoted(name)}`).join(", ");
  // Either database could otherwise choose to go through the table. A CROSS JOIN binds SQLite, and an OFFSET PostgreSQL.
  const from =
    driver().dialect === "sqlite"
      ? `wanted CROSS JOIN ${quoted(table)} t WHERE ${same}`
      : `wanted, LATERAL (SELECT ${list} FROM ${quoted(table)} t WHERE ${same} OFFSET 0) t`;
  return query(`${begin} SELECT ${list} FROM ${from}`, json);
}

/** Those of `wanted` that some row equals, however many do. */
export async function thoseStored<Table extends Prisma.ModelName, Wanted extends Partial<ModelRow<Table>>>(
  table: Table,
  wanted: Wanted[],
): Promise<Wanted[]> {
  if (wanted.length === 0) return [];
  const { begin, same, json } = matching(table, wanted);
  return query(
    `${begin} SELECT * FROM wanted WHERE (SELECT 1 FROM ${quoted(table)} t WHERE ${same} LIMIT 1) = 1`,
    json,
  );
}

/** A LIKE pattern for `text` anywhere, to be used with `ESCAPE '!'`. */
export function containing(text: string): string {
  return `%${text.replace(/[!%_]/g, "!$&")}%`;
}

/** The places of these values in an `IN`. An empty list matches nothing. */
export function placesFor(values: unknown[]): string {
  return values.map(() => "?").join(", ") || "NULL";
}

/** The inside of an `IN` for any number of a table's IDs, with its one parameter. */
export function idList(table: Prisma.ModelName, ids: (string | number)[]): { select: string; json: string } {
  return driver().rowSource(
    table,
    ["id"],
    ids.map((id) => ({ id })),
  );
}

async function insert(
  tx: Tx,
  table: Prisma.ModelName,
  rows: Row[],
  onConflict: (columns: string[]) => string,
): Promise<void> {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]);
  const into = `INSERT INTO ${quoted(table)} (${columns.map(quoted).join(", ")})`;
  // With no round trip, a statement for each row costs less than writing and reading them as JSON.
  if (driver().dialect === "sqlite") {
    const values = rows.map((row) => columns.map((name) => row[name]));
    return driver()
      .direct(tx)
      .change(`${into} VALUES (${placesFor(columns)}) ${onConflict(columns)}`, values);
  }
  const { select, json } = driver().rowSource(table, columns, rows);
  await execute(tx, `${into} ${select} ${onConflict(columns)}`, json);
}

/** Inserts rows, or replaces those with the same ID. Every row has the columns of the first. */
export function saveRows(tx: Tx, table: Prisma.ModelName, rows: Row[]): Promise<void> {
  return insert(tx, table, rows, (columns) => {
    const updates = columns.filter((name) => name !== "id").map((name) => `${quoted(name)} = excluded.${quoted(name)}`);
    return `ON CONFLICT ("id") DO UPDATE SET ${updates.join(", ")}`;
  });
}

/** Sets these columns of the rows with these IDs, in one statement. It leaves the other columns' indexes alone. */
export async function updateRows(tx: Tx, table: Prisma.ModelName, rows: Row[]): Promise<void> {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]);
  const { select, json } = driver().rowSource(table, columns, rows);
  const updates = columns.filter((name) => name !== "id").map((name) => `${quoted(name)} = sent.${quoted(name)}`);
  await execute(
    tx,
    `WITH sent (${columns.map(quoted).join(", ")}) AS (${select})
     UPDATE ${quoted(table)} SET ${updates.join(", ")} FROM sent WHERE ${quoted(table)}."id" = sent."id"`,
    json,
  );
}

export function insertRows(tx: Tx, table: Prisma.ModelName, rows: Row[]): Promise<void> {
  return insert(tx, table, rows, () => "");
}

/** Leaves out the rows that another writer has just inserted. */
export function insertMissingRows(tx: Tx, table: Prisma.ModelName, rows: Row[]): Promise<void> {
  return insert(tx, table, rows, () => "ON CONFLICT DO NOTHING");
}
