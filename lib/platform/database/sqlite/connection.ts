import Sqlite from "better-sqlite3";
import type { Connection, Purpose } from "@/lib/platform/database/connection";
import {
  PAGE_ROWS,
  columnList,
  parentsFirst,
  quoted,
  type Column,
  type Table,
  type Tables,
  type Values,
} from "@/lib/platform/database/tables";

const TYPES: Record<string, Column["type"]> = { BOOLEAN: "boolean", DATETIME: "time" };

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

function begin(database: Sqlite.Database, purpose: Purpose): void {
  if (purpose === "snapshot") return void database.exec("BEGIN");
  // Every open connection holds a shared lock on the file, even an idle one.
  database.pragma("locking_mode = EXCLUSIVE");
  database.pragma("synchronous = FULL");
  database.exec("BEGIN EXCLUSIVE");
}

export function connectSqlite(file: string, purpose: Purpose): Connection {
  const database = new Sqlite(file, { fileMustExist: purpose === "snapshot", timeout: 2000 });
  try {
    begin(database, purpose);
  } catch (error) {
    database.close();
    const busy = (error as { code?: string }).code === "SQLITE_BUSY";
    const cause = busy ? "is in use. Stop the server first" : `cannot be opened: ${(error as Error).message}`;
    throw new Error(`${file} ${cause}.`, { cause: error });
  }
  const run = async (sql: string): Promise<void> => void database.exec(sql);
  return {
    dialect: "sqlite",
    tables: sqliteTables(database),
    run,
    async drop(tables) {
      for (const { name } of tables.toReversed()) await run(`DROP TABLE ${quoted(name)}`);
    },
    close: async () => void database.close(),
  };
}
