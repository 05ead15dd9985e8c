import { createReadStream, createWriteStream, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline, promises as streams } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import type { Connection, Contents } from "./connection";
import { applyMigrations, pendingMigrations } from "./migrations";
import type { Table, Values } from "./tables";

// A backup is gzipped JSON Lines: the header, then each table followed by its rows, then the number of rows.
// It is the same from either database. Later releases must go on reading it.

const header = z.object({
  resumegateBackup: z.literal(1),
  takenAt: z.iso.datetime(),
  migrations: z.array(z.string()),
  /** Null where the secret is given by the environment, and so kept elsewhere. */
  secret: z.string().nullable(),
  secretDigest: z.string().nullable(),
});

export type Header = z.infer<typeof header>;
type Line = Header | { table: Table } | Values | { rows: number };

const FIRST_BYTES = '{"resumegateBackup":';

async function* linesOf(file: string): AsyncGenerator<Line> {
  let rest = "";
  let begun = false;
  try {
    for await (const text of pipeline(createReadStream(file), createGunzip(), () => undefined).setEncoding("utf8")) {
      if (!begun && !FIRST_BYTES.startsWith((rest + text).slice(0, FIRST_BYTES.length))) break;
      begun = true;
      const lines = (rest + text).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) yield JSON.parse(line) as Line;
    }
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    if (syscall) throw new Error(`${file} cannot be read: ${message}`, { cause: error });
    if (begun) throw new Error(`${file} is damaged or cut short (${message}).`, { cause: error });
  }
}

export async function readHeader(file: string): Promise<Header> {
  for await (const line of linesOf(file)) {
    const { data } = header.safeParse(line);
    if (!data) throw new Error(`${file} is in a format that this Resumegate does not know. Upgrade to restore it.`);
    return data;
  }
  throw new Error(`${file} is not a Resumegate backup.`);
}

const BATCH_ROWS = 500;

/** Each table at least once, with some of its rows. It fails at the end unless the file is whole. */
export async function* readRows(file: string): AsyncGenerator<{ table: Table; rows: Values[] }> {
  let table: Table | undefined;
  let [read, promised] = [0, -1];
  const rows: Values[] = [];
  for await (const line of linesOf(file)) {
    if (table && (!Array.isArray(line) || rows.length === BATCH_ROWS)) yield { table, rows: rows.splice(0) };
    if (Array.isArray(line)) {
      rows.push(line);
      read += 1;
    } else if ("table" in line) table = line.table;
    else if ("rows" in line) promised = line.rows;
  }
  if (read !== promised) throw new Error(`${file} is damaged or cut short (rows are missing).`);
}

export function secretOf(dataDir: string): Pick<Header, "secret" | "secretDigest"> {
  const given = process.env.RESUMEGATE_SECRET;
  if (given) return { secret: null, secretDigest: digest(given) };
  const file = join(dataDir, "secret");
  const secret = existsSync(file) ? readFileSync(file, "utf8").trim() : null;
  return { secret, secretDigest: secret && digest(secret) };
}

/** A new name in the data folder. */
export function ownBackupFile(dataDir: string, occasion: string): string {
  mkdirSync(join(dataDir, "backups"), { recursive: true, mode: 0o700 });
  return join(dataDir, "backups", `${occasion}-${new Date().toISOString().replace(/[-:.]/g, "")}.backup`);
}

/** A rename is on disk only once its folder is. Windows cannot open a folder. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

/** Gives the number of rows. The file has its name only once it is whole and on disk, and only its owner can read it. */
export async function writeBackup(
  connection: Connection,
  { migrations, tables }: Contents,
  { file, dataDir, takenAt }: { file: string; dataDir: string; takenAt: Date },
): Promise<number> {
  const text = (line: Line): string => `${JSON.stringify(line)}\n`;
  let rows = 0;
  async function* lines(): AsyncGenerator<string> {
    yield text({ resumegateBackup: 1, takenAt: takenAt.toISOString(), migrations, ...secretOf(dataDir) });
    for (const table of tables) {
      yield text({ table });
      for await (const page of connection.tables.pages(table)) {
        rows += page.length;
        yield page.map(text).join("");
      }
    }
    yield text({ rows });
  }

  const partial = `${file}.${process.pid}.partial`;
  const source = lines();
  try {
    await streams.pipeline(source, createGzip(), createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true }));
    renameSync(partial, file);
    await syncFolder(dirname(file));
  } catch (error) {
    // Ends the open query, or the connection could not close.
    await source.return(undefined);
    if (existsSync(partial)) rmSync(partial);
    throw new Error(`${file} could not be written: ${(error as Error).message}`, { cause: error });
  }
  return rows;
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
