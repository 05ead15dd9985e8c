import type { Connection } from "@/lib/platform/database/connection";
import { pendingMigrations } from "@/lib/platform/database/migrations";
import type { Table } from "@/lib/platform/database/tables";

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
