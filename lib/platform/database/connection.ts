import { join } from "node:path";
import type { Driver } from "./driver";
import { UPGRADE_TABLE, pendingMigrations } from "./migrations";
import type { Progress } from "./progress";
import type { NamedRow, Table, Tables } from "./tables";

/** Where an install keeps its data. */
export interface Place {
  dataDir: string;
  databaseUrl?: string;
}

/** One transaction on a database as it is, of whichever release. Closing without a commit changes nothing. */
export interface Connection {
  dialect: Driver["dialect"];
  tables: Tables;
  run(sql: string): Promise<void>;
  /** One statement, with `?` for each parameter. Its rows have the same values as a table's. */
  query<Row = NamedRow>(sql: string, ...parameters: (string | number | null)[]): Promise<Row[]>;
  drop(tables: Table[]): Promise<void>;
  /** Commits, and begins the next transaction. Nobody else gets a turn in between. */
  commitAndGoOn(): Promise<void>;
  /** SQLite cannot replace a table while it enforces foreign keys, so there they hold only where this is called. */
  checkForeignKeys(): Promise<void>;
  requireNoServer(): Promise<void>;
  /** Readies tables that have changed wholesale for use. It may commit. */
  tidy(tables: Table[], progress: Progress): Promise<void>;
  close(): Promise<void>;
}

/**
 * `snapshot` sees one moment and holds up no writer. `alone` is refused while anything else has the database open.
 * `migration` keeps every server from starting, and on PostgreSQL lets other programs' sessions be.
 */
export type Purpose = "snapshot" | "alone" | "migration";

export const sqliteFile = (dataDir: string): string => join(dataDir, "resumegate.db");

export async function withConnection<Result>(
  { dataDir, databaseUrl }: Place,
  purpose: Purpose,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = databaseUrl
    ? await (await import("./postgresql/connection")).connectPostgresql(databaseUrl, purpose)
    : (await import("./sqlite/connection")).connectSqlite(sqliteFile(dataDir), purpose);
  try {
    return await work(connection);
  } finally {
    await connection.close();
  }
}

export interface Contents {
  migrations: string[];
  /** Resumegate's own, without `Migration`. */
  tables: Table[];
  migrationTable: Table;
  /** Whether an upgrade was cut off. */
  upgrading: boolean;
}

/** Null where Resumegate has never used the database. */
export async function readContents({ dialect, tables }: Connection): Promise<Contents | null> {
  const all = await tables.list();
  const migrationTable = all.find(({ name }) => name === "Migration");
  if (!migrationTable) return null;
  const migrations: string[] = [];
  for await (const page of tables.pages(migrationTable)) migrations.push(...page.map(([name]) => String(name)));

  // Another program's tables are left alone. After a newer release, there is no telling which those are.
  const known = pendingMigrations(dialect, []);
  const newer = migrations.some((applied) => !known.some(({ name }) => name === applied));
  const own = ({ name }: Table): boolean =>
    newer || known.some((each) => "sql" in each && each.sql.includes(`"${name}"`));
  return {
    migrations: migrations.sort(),
    tables: all.filter((table) => table !== migrationTable && table.name !== UPGRADE_TABLE && own(table)),
    migrationTable,
    upgrading: all.some(({ name }) => name === UPGRADE_TABLE),
  };
}
