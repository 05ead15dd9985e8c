import type { Connection } from "./connection";
import type { MigrationStep, StepDatabase } from "./migration-step";
import type { Migration } from "./migrations";
import { SILENT, counting, type Progress } from "./progress";
import { insertInto, quoted } from "./tables";

const CREATE_MIGRATION_TABLE = `CREATE TABLE IF NOT EXISTS "Migration" ("name" TEXT NOT NULL PRIMARY KEY)`;

/** How far a step has come. */
export interface StepPlace {
  step: string;
  last: string;
  done: number;
}

interface Course {
  progress?: Progress;
  /** Where an earlier start was cut off. */
  from?: StepPlace | null;
  /** Called wherever a later start could carry on: after each migration, and after each slice with its place. */
  reached?(place: StepPlace | null): Promise<void>;
}

async function stepDatabase({ dialect, tables, query }: Connection): Promise<StepDatabase> {
  const all = await tables.list();
  return {
    dialect,
    query: query as StepDatabase["query"],
    insert: (name, rows) => insertInto(tables, all, name, rows),
  };
}

async function runStep(connection: Connection, step: MigrationStep, doing: string, course: Course): Promise<void> {
  const database = await stepDatabase(connection);
  let place = course.from?.step === step.name ? course.from : null;
  if (!place) for (const name of step.fills.toReversed()) await connection.run(`DELETE FROM ${quoted(name)}`);
  const count = counting(course.progress ?? SILENT, doing, await step.total(database), step.unit);
  for (;;) {
    count(place?.done ?? 0);
    const slice = await step.slice(database, place?.last ?? null);
    if (!slice) return;
    place = { step: step.name, last: slice.last, done: (place?.done ?? 0) + slice.count };
    await course.reached?.(place);
  }
}

async function runSql(connection: Connection, sql: string): Promise<void> {
  await connection.run(sql);
  // The check reads every row, so it is kept for the files that take rows away.
  if (/\b(DROP TABLE|DELETE FROM)\b/.test(sql)) await connection.checkForeignKeys();
}

/** In the caller's transaction, unless `reached` commits. */
export async function applyMigrations(
  connection: Connection,
  migrations: Migration[],
  course: Course = {},
): Promise<void> {
  await connection.run(CREATE_MIGRATION_TABLE);
  for (const [at, migration] of migrations.entries()) {
    const doing = `Migrating the database, ${at + 1} of ${migrations.length} (${migration.name})`;
    course.progress?.say(`${doing}.`);
    await ("sql" in migration ? runSql(connection, migration.sql) : runStep(connection, migration, doing, course));
    await connection.query(`INSERT INTO "Migration" VALUES (?)`, migration.name);
    await course.reached?.(null);
  }
}
