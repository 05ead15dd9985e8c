import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/lib/base/package-root";
import type { Driver } from "./driver";
import type { MigrationStep } from "./migration-step";
import { MIGRATION_STEPS } from "./migration-steps/registry";

export const CREATE_MIGRATION_TABLE = `CREATE TABLE IF NOT EXISTS "Migration" ("name" TEXT NOT NULL PRIMARY KEY)`;

/** It exists only while an upgrade is under way, and is no part of the data. */
export const UPGRADE_TABLE = "UnfinishedUpgrade";

export interface Migration {
  name: string;
  /** Empty for a step. */
  sql: string;
  step?: MigrationStep;
}

/** The committed migrations that are not yet applied, in order. Prisma's own tool would need a download to apply them. */
export function pendingMigrations(dialect: Driver["dialect"], applied: string[]): Migration[] {
  const folder = join(packageRoot(), "prisma", "migrations", dialect);
  const steps = new Map(MIGRATION_STEPS.map((step) => [step.name, step]));
  const known = [...readdirSync(folder).filter((name) => name.endsWith(".sql")), ...steps.keys()].sort();
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) throw new Error(`A newer Resumegate has migrated this database (${unknown}). Upgrade to open it.`);
  return known
    .filter((name) => !applied.includes(name))
    .map((name) => ({
      name,
      step: steps.get(name),
      sql: steps.has(name) ? "" : readFileSync(join(folder, name), "utf8"),
    }));
}

export async function applyMigrations(
  connection: { run(sql: string): Promise<unknown> },
  migrations: Migration[],
): Promise<void> {
  await connection.run(CREATE_MIGRATION_TABLE);
  for (const { name, sql } of migrations) {
    await connection.run(sql);
    await connection.run(`INSERT INTO "Migration" VALUES ('${name}')`);
  }
}
