// A database of 0.1.0 of any size. That release stored one healthy run, a lease and a record, and the rest are its copies.
import { join } from "node:path";
import { loadBackup, readHeader } from "@/lib/platform/database/backup-file";
import { withConnection, type Connection, type Place } from "@/lib/platform/database/connection";
import { quoted } from "@/lib/platform/database/tables";

const ORIGINAL = join(import.meta.dirname, "0.1.0", "healthy-run.backup");
const MINUTE = 60_000;
export const JOBS = 100;

/** For each column that a copy changes, its SQL. `n` is the copy's number, from 0. */
type Changes = Record<string, string>;

async function copyRows({ dialect, run, tables }: Connection, name: string, copies: number, changes: Changes) {
  const columns = (await tables.list()).find((table) => table.name === name)!.columns.map((column) => column.name);
  const numbers =
    dialect === "sqlite"
      ? `(WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < ${copies}) SELECT n FROM numbers)`
      : `generate_series(0::bigint, ${copies - 1}) AS n`;
  const values = columns.map((column) => changes[column] ?? quoted(column));
  await run(`INSERT INTO "${name}" SELECT ${values.join(", ")} FROM ${numbers} CROSS JOIN "Original${name}"`);
}

/** PostgreSQL checks a foreign key row by row, but one that is added in a single join. */
async function withoutForeignKeys({ dialect, query, run }: Connection, work: () => Promise<void>) {
  const keys =
    dialect === "sqlite"
      ? []
      : await query<{ table: string; name: string; definition: string }>(
          `SELECT conrelid::regclass::text AS "table", conname AS "name", pg_get_constraintdef(oid) AS "definition"
           FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`,
        );
  for (const { table, name } of keys) await run(`ALTER TABLE ${table} DROP CONSTRAINT "${name}"`);
  await work();
  for (const { table, name, definition } of keys)
    await run(`ALTER TABLE ${table} ADD CONSTRAINT "${name}" ${definition}`);
}

async function copyOriginal(connection: Connection, runs: number) {
  const onSqlite = connection.dialect === "sqlite";
  const records = await connection.query<{ at: number }>(`SELECT "receivedAt" AS "at" FROM "Record" ORDER BY 1`);
  const times = records.map(({ at }) => at);
  for (const name of ["Record", "Run", "Period", "Job"])
    await connection.run(`CREATE TEMP TABLE "Original${name}" AS SELECT * FROM "${name}"; DELETE FROM "${name}"`);

  // Each job has run once a minute until an hour ago.
  const minute = `(n / ${JOBS})`;
  const shift = `(${Date.now() - (60 + Math.ceil(runs / JOBS)) * MINUTE - times[0]!} + ${minute} * ${MINUTE} + n % ${JOBS} * 500)`;
  const moved = (column: string) => `"${column}" + ${shift}${onSqlite ? "" : " * interval '1 millisecond'"}`;
  const hex = (value: string, width: number) =>
    onSqlite ? `printf('%0${width}x', ${value})` : `lpad(to_hex(${value}), ${width}, '0')`;
  const scattered = (salt: string, width: number) => hex(`(n * 3 + ${salt}) * 2654435761 % ${16 ** width - 5}`, width);
  const began = `(${times[0]} + ${shift})`;
  const uuid = (salt: string) =>
    `${hex(`${began} / 65536`, 8)} || '-' || ${hex(`${began} % 65536`, 4)} || '-700' || ${salt} || '-8000-' || ${scattered(salt, 12)}`;
  const job = `(n % ${JOBS} + 2)`;
  const name = `'minute-' || (1000000 + ${minute})`;
  const [periodId, runId] = [`${job} || '/' || ${name}`, `(1000000 + ${minute}) || '-' || ${scattered("0", 8)}`];

  await copyRows(connection, "Job", JOBS, { id: job, key: `'sync-' || n`, name: `'sync-' || n` });
  await copyRows(connection, "Period", runs, {
    ...{ id: periodId, jobId: job, name },
    ...Object.fromEntries(["since", "sortAt", "activeAt"].map((column) => [column, moved(column)])),
  });
  await copyRows(connection, "Run", runs, {
    ...{ id: uuid("0"), periodId, runId, lookup: `${job} || '/' || ${runId}` },
    fold: times.reduce((fold, at) => `replace(${fold}, ':${at}', ':' || (${at} + ${shift}))`, `"fold"`),
  });
  await copyRows(connection, "Record", runs, {
    id: uuid(`"sequence"`),
    runRowId: uuid("0"),
    receivedAt: moved("receivedAt"),
  });
}

/** Fills an empty place, and leaves it as that release's server would. */
export async function storeOldRuns(place: Place, runs: number): Promise<void> {
  await withConnection(place, "alone", async (connection) => {
    await loadBackup(connection, ORIGINAL, await readHeader(ORIGINAL));
    if (connection.dialect === "sqlite") await connection.run("PRAGMA cache_size = -300000");
    await withoutForeignKeys(connection, () => copyOriginal(connection, runs));
    const jobs = (await connection.tables.list()).find(({ name }) => name === "Job")!;
    await connection.tables.continueIds({ ...jobs, lastId: JOBS + 1 });
    await connection.run(`DELETE FROM "WatcherPass"; DELETE FROM "SenderPass"; COMMIT`);
    await connection.run(connection.dialect === "sqlite" ? "PRAGMA journal_mode = WAL" : "ANALYZE");
  });
}
