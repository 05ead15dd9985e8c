import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/lib/base/package-root";
import type { Driver } from "./driver";
import type { MigrationStep } from "./migration-step";
import { MIGRATION_STEPS } from "./migration-steps/registry";

/** It exists only while an upgrade is under way, and is no part of the data. */
export const UPGRADE_TABLE = "UnfinishedUpgrade";

export type Migration = { name: string; sql: string } | MigrationStep;

/** The committed migrations that are not yet applied, in order. Prisma's own tool would need a download to apply them. */
export function pendingMigrations(dialect: Driver["dialect"], applied: string[]): Migration[] {
  const folder = join(packageRoot(), "prisma", "migrations", dialect);
  const steps = new Map(MIGRATION_STEPS.map((step) => [step.name, step]));
  const known = [...readdirSync(folder).filter((name) => name.endsWith(".sql")), ...steps.keys()].sort();
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) throw new Error(`A newer Resumegate has migrated this database (${unknown}). Upgrade to open it.`);
  return known
    .filter((name) => !applied.includes(name))
    .map((name) => steps.get(name) ?? { name, sql: readFileSync(join(folder, name), "utf8") });
}
