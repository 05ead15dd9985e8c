import { statfsSync } from "node:fs";
import Sqlite from "better-sqlite3";
import type { Connection, Purpose } from "@/lib/platform/database/connection";
import type { Progress } from "@/lib/platform/database/progress";
import {
  PAGE_ROWS,
  columnList,
  parentsFirst,
  quoted,
  type Column,
  type NamedRow,
  type Table,
  type Tables,
  type Values,
} from "@/lib/platform/database/tables";

const TYPES: Record<string, Column["type"]> = { BOOLEAN: "boolean", DATETIME: "time", BLOB: "bytes" };

export function sqliteTables(database: Sqlite.Database): Tables {
  const values = <Value>(sql: string, ...parameters: unknown[]): Value[] =>
    database
      .prepare<unknown[], Value>(sql)
      .pluck()
      .all(...parameters);

  const describe = (name: string): Table => ({
    name,
    columns: database
      .prepare<[string], { name: string; type: string }>(`SELECT "name", "type" FROM pragma_table_info(?)`)
      .all(name)
      .map((column) => ({ name: column.name, type: TYPES[column.type] ?? "plain" })),
    parents: values(`SELECT DISTINCT "table" FROM pragma_foreign_key_list(?)`, name),
    lastId: values<number>(`SELECT max("seq") FROM sqlite_sequence WHERE "name" = ?`, name)[0] ?? null,
  });

  return {
    list() {
      const names = values<string>(
        `SELECT "name" FROM sqlite_schema WHERE "type" = 'table' AND "name" NOT GLOB 'sqlite_*' ORDER BY "name"`,
      );
      return Promise.resolve(parentsFirst(names.map(describe)));
    },
    count: (table) => Promise.resolve(Number(values(`SELECT count(*) FROM ${quoted(table.name)}`)[0])),
    *pages(table) {
      const select = database.prepare<[], Values>(`SELECT ${columnList(table)} FROM ${quoted(table.name)}`).raw();
      const page: Values[] = [];
      for (const row of select.iterate()) {
        page.push(row.map((value, at) => (value !== null && table.columns[at]?.type === "boolean" ? !!value : value)));
        if (page.length === PAGE_ROWS) yield page.splice(0);
      }
      if (page.length > 0) yield page;
    },
    insert(table, rows) {
      const places = table.columns.map(() => "?").join(", ");
      const insert = database.prepare(`INSERT INTO ${quoted(table.name)} (${columnList(table)}) VALUES (${places})`);
      for (const row of rows) insert.run(row.map((value) => (typeof value === "boolean" ? Number(value) : value)));
      return Promise.resolve();
    },
    continueIds({ name, lastId }) {
      if (lastId !== null) {
        database.prepare(`DELETE FROM sqlite_sequence WHERE "name" = ?`).run(name);
        database.prepare(`INSERT INTO sqlite_sequence VALUES (?, CAST(? AS INTEGER))`).run(name, lastId);
      }
      return Promise.resolve();
    },
  };
}

const MEGABYTE = 1024 * 1024;

function query(database: Sqlite.Database, sql: string, parameters: unknown[]): NamedRow[] {
  const statement = database.prepare<unknown[], NamedRow>(sql);
  if (!statement.reader) {
    statement.run(parameters);
    return [];
  }
  const rows = statement.all(parameters);
  for (const { name, type } of statement.columns())
    if (type === "BOOLEAN") for (const row of rows) if (row[name] !== null) row[name] = !!row[name];
  return rows;
}

/** Free pages are used again in any case, so this is left out where it gains little or the disk has no room for it. */
function shrink(database: Sqlite.Database, progress: Progress): void {
  const number = (name: string): number => Number(database.pragma(name, { simple: true }));
  const [size, free] = [number("page_count") * number("page_size"), number("freelist_count") * number("page_size")];
  if (free < MEGABYTE || free < size / 5) return;
  const megabytes = `${Math.round(free / MEGABYTE)} MB`;
  const keep = (cause: string): void =>
    console.error(`The database's file keeps ${megabytes} of free space, which new data will use, because ${cause}.`);
  // It makes one copy as a temporary file, and another in the log.
  const { bavail, bsize } = statfsSync(database.name);
  if (bavail * bsize < 2.2 * (size - free)) return keep("the disk has no room to rewrite it");

  progress.say(`Rewriting the database's file, to give ${megabytes} back to the disk.`);
  database.exec("COMMIT");
  try {
    database.exec("VACUUM");
  } catch (error) {
    keep(`it could not be rewritten (${(error as Error).message})`);
  }
  database.pragma("wal_checkpoint(TRUNCATE)");
  database.exec("BEGIN EXCLUSIVE");
}

function begin(database: Sqlite.Database, purpose: Purpose): void {
  // A transaction takes its snapshot only at its first read.
  if (purpose === "snapshot") return void database.exec("BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1");
  // Every open connection holds a shared lock on the file, even an idle one.
  database.pragma("locking_mode = EXCLUSIVE");
  if (purpose === "migration") {
    database.pragma("journal_mode = WAL");
    // One large statement makes the log as large as all that it changed.
    database.pragma(`journal_size_limit = ${64 * MEGABYTE}`);
  }
  database.pragma("synchronous = FULL");
  database.pragma("foreign_keys = OFF");
  database.exec("BEGIN EXCLUSIVE");
}

export function connectSqlite(file: string, purpose: Purpose): Connection {
  const database = new Sqlite(file, { fileMustExist: purpose === "snapshot", timeout: 2000 });
  try {
    begin(database, purpose);
  } catch (error) {
    database.close();
    const busy = (error as { code?: string }).code === "SQLITE_BUSY";
    const inUse =
      purpose === "snapshot"
        ? "is being migrated or restored. Try again when that has ended"
        : "is in use. Stop the server first";
    const cause = busy ? inUse : `cannot be opened: ${(error as Error).message}`;
    throw new Error(`${file} ${cause}.`, { cause: error });
  }
  const run = async (sql: string): Promise<void> => void database.exec(sql);
  return {
    dialect: "sqlite",
    tables: sqliteTables(database),
    run,
    query: async <Row>(sql: string, ...parameters: unknown[]) => query(database, sql, parameters) as Row[],
    commitAndGoOn: () => run("COMMIT; BEGIN EXCLUSIVE"),
    async checkForeignKeys() {
      const loose = database.prepare<[], { table: string; parent: string }>("PRAGMA foreign_key_check").get();
      if (loose) throw new Error(`A row of "${loose.table}" points to a row of "${loose.parent}" that is not there.`);
    },
    // The lock on the file has seen to that.
    requireNoServer: () => Promise.resolve(),
    tidy: async (_, progress) => shrink(database, progress),
    async drop(tables) {
      for (const { name } of tables.toReversed()) await run(`DROP TABLE ${quoted(name)}`);
    },
    close: async () => void database.close(),
  };
}
