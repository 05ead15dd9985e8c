import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/lib/base/package-root";
import type { Driver } from "./driver";

export const CREATE_MIGRATION_TABLE = `CREATE TABLE IF NOT EXISTS "Migration" ("name" TEXT NOT NULL PRIMARY KEY)`;

export interface Migration {
  name: string;
  sql: string;
}

/** The committed migrations that are not yet applied, in order. Prisma's own tool would need a download to apply them. */
export function pendingMigrations(dialect: Driver["dialect"], applied: string[]): Migration[] {
  const folder = join(packageRoot(), "prisma", "migrations", dialect);
  const known = readdirSync(folder)
    .filter((name) => name.endsWith(".sql"))
    .sort();
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) throw new Error(`A newer Resumegate has migrated this database (${unknown}). Upgrade to open it.`);
  return known
    .filter((name) => !applied.includes(name))
    .map((name) => ({ name, sql: readFileSync(join(folder, name), "utf8") }));
}
