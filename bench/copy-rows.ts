// Long histories in seconds: real rows are copied in SQL, on either database, whatever other columns they have.
import { weekOf } from "@/lib/features/figures/weeks";
import { withConnection, type Connection, type Place } from "@/lib/platform/database/connection";
import { columnList, quoted, type Column } from "@/lib/platform/database/tables";

/** A column's value in a copy, as SQL in which "copy" counts from 1. Undefined keeps the original's. */
type Change = (column: Column, table: string) => string | undefined;

async function copyRows(
  connection: Connection,
  name: string,
  where: string,
  times: number,
  change: Change,
): Promise<void> {
  const table = (await connection.tables.list()).find((each) => each.name === name);
  if (!table) throw new Error(`There is no table ${name}.`);
  const values = table.columns.map((column) => change(column, name) ?? quoted(column.name));
  // Copy by copy, so that one job's rows lie as far apart in the file as they would in life.
  await connection.run(`CREATE TEMP TABLE "originals" AS SELECT * FROM ${quoted(name)} WHERE ${where};
    WITH RECURSIVE "copies"("copy") AS (SELECT 1 UNION ALL SELECT "copy" + 1 FROM "copies" WHERE "copy" < ${times})
    INSERT INTO ${quoted(name)} (${columnList(table)}) SELECT ${values.join(", ")} FROM "copies" CROSS JOIN "originals";
    DROP TABLE "originals"`);
}

function changeInstall(place: Place, work: (connection: Connection) => Promise<void>): Promise<void> {
  return withConnection(place, "migration", async (connection) => {
    if (connection.dialect === "sqlite") await connection.run("PRAGMA cache_size = -500000");
    await work(connection);
    await connection.run("COMMIT");
  });
}

/** Copies the only job, as `<prefix>1` and so on, while no server runs. */
export function copyJob(place: Place, prefix: string, times: number): Promise<void> {
  const changes: Record<string, string> = {
    id: `"id" + "copy"`,
    key: `'${prefix}' || "copy"`,
    name: `'${prefix}' || "copy"`,
  };
  return changeInstall(place, (connection) => copyRows(connection, "Job", "TRUE", times, ({ name }) => changes[name]));
}

export interface PeriodCopies {
  /** SQL that chooses the originals among the periods, such as `"name" = 'first'`. They must have no acts or orders. */
  where: string;
  times: number;
  /** Each copy lies this much before the last. */
  everyMs: number;
}

const NAMES = ["Period.id", "Period.name", "Run.periodId", "Run.runId", "Stop.id", "Stop.periodId"];
const UUIDS = ["Run.id", "Record.id", "Record.runRowId"];

async function copyEarlier(connection: Connection, { where, times, everyMs }: PeriodCopies): Promise<void> {
  const step = connection.dialect === "sqlite" ? everyMs : `INTERVAL '${everyMs} milliseconds'`;
  const change: Change = ({ name, type }, table) => {
    if (UUIDS.includes(`${table}.${name}`))
      return `substr('' || ("copy" + 100000000), 2) || substr(${quoted(name)}, 9)`;
    if (NAMES.includes(`${table}.${name}`)) return `${quoted(name)} || '-' || ("copy" + 1000000)`;
    return type === "time" ? `${quoted(name)} - "copy" * ${step}` : undefined;
  };
  await connection.run(`CREATE TEMP TABLE "chosen" AS SELECT "id", "jobId", "sortAt" FROM "Period" WHERE ${where}`);
  const periods = `(SELECT "id" FROM "chosen")`;
  await connection.run(`CREATE TEMP TABLE "chosenRuns" AS SELECT "id" FROM "Run" WHERE "periodId" IN ${periods}`);
  await copyRows(connection, "Period", `"id" IN ${periods}`, times, change);
  for (const table of ["Run", "Stop"]) await copyRows(connection, table, `"periodId" IN ${periods}`, times, change);
  await copyRows(connection, "Record", `"runRowId" IN (SELECT "id" FROM "chosenRuns")`, times, change);

  // The server adds these weeks up again.
  const rows = await connection.query<{ sortAt: number }>(`SELECT DISTINCT "sortAt" FROM "chosen" ORDER BY 1`);
  const [first, last] = [rows[0]?.sortAt, rows.at(-1)?.sortAt];
  if (first === undefined || last === undefined) throw new Error(`No period has ${where}.`);
  for (let week = weekOf(first - times * everyMs); week <= weekOf(last); week += 1)
    await connection.run(`DELETE FROM "FigureWeek" WHERE "week" = ${week} AND "jobId" IN (SELECT "jobId" FROM "chosen");
      INSERT INTO "FigureWeek" ("jobId", "week") SELECT DISTINCT "jobId", ${week} FROM "chosen"`);
  await connection.run(`DROP TABLE "chosen"; DROP TABLE "chosenRuns"`);
}

/** Gives periods earlier copies, with their runs and records, while no server runs. A copy is named `<name>-1000001` and so on. */
export function copyPeriods(place: Place, ...copies: PeriodCopies[]): Promise<void> {
  return changeInstall(place, async (connection) => {
    for (const some of copies) await copyEarlier(connection, some);
  });
}
