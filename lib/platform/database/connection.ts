import { join } from "node:path";
import type { Driver } from "./driver";
import { pendingMigrations } from "./migrations";
import type { Table, Tables } from "./tables";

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
  drop(tables: Table[]): Promise<void>;
  close(): Promise<void>;
}

/** `snapshot` sees one moment and holds up no writer. `alone` is refused while anything else has the database open. */
export type Purpose = "snapshot" | "alone";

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
  const own = ({ name }: Table): boolean => newer || known.some(({ sql }) => sql.includes(`"${name}"`));
  return {
    migrations: migrations.sort(),
    tables: all.filter((table) => table !== migrationTable && own(table)),
    migrationTable,
  };
}
