import { readRows, type Header } from "@/lib/platform/database/backup-file";
import type { Connection } from "@/lib/platform/database/connection";
import { CREATE_MIGRATION_TABLE, pendingMigrations, type Migration } from "@/lib/platform/database/migrations";

export async function applyMigrations(connection: Connection, migrations: Migration[]): Promise<void> {
  await connection.run(CREATE_MIGRATION_TABLE);
  for (const { name, sql } of migrations) {
    await connection.run(sql);
    await connection.run(`INSERT INTO "Migration" VALUES ('${name}')`);
  }
}

/** Makes an empty database what the backup was taken from, with that release's tables. Gives the number of rows. */
export async function loadBackup(connection: Connection, file: string, { migrations }: Header): Promise<number> {
  await applyMigrations(
    connection,
    pendingMigrations(connection.dialect, []).filter(({ name }) => migrations.includes(name)),
  );
  let count = 0;
  for await (const { table, rows } of readRows(file)) {
    await connection.tables.insert(table, rows);
    await connection.tables.continueIds(table);
    count += rows.length;
  }
  return count;
}
