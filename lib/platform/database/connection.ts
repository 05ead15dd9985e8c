import { join } from "node:path";
import type { Driver } from "./driver";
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
    ? await (await import("./backup/postgresql-connection")).connectPostgresql(databaseUrl, purpose)
    : (await import("./backup/sqlite-connection")).connectSqlite(sqliteFile(dataDir), purpose);
  try {
    return await work(connection);
  } finally {
    await connection.close();
  }
}
