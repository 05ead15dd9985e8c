import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  renameSync,
  rmSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline, promises as streams } from "node:stream";
import { createGunzip, createGzip } from "node:zlib";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { applyMigrations } from "./apply-migrations";
import type { Connection, Contents } from "./connection";
import { pendingMigrations } from "./migrations";
import { counting, onlyWhenLong, type Progress } from "./progress";
import { asBuffer, type Table, type Values } from "./tables";

// A backup is gzipped JSON Lines: the header, then each table followed by its rows, then the number of rows.
// It is the same from either database, with bytes in Base64. Later releases must go on reading it.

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

/** Changes the rows in place. */
function convertBytes(
  { columns }: Table,
  rows: Values[],
  convert: (value: Values[number]) => Values[number],
): Values[] {
  for (const [at, { type }] of columns.entries())
    if (type === "bytes") for (const row of rows) row[at] = convert(row[at] ?? null);
  return rows;
}

const toBase64 = (value: Values[number]): Values[number] =>
  value instanceof Uint8Array ? asBuffer(value).toString("base64") : value;
const fromBase64 = (value: Values[number]): Values[number] =>
  typeof value === "string" ? Buffer.from(value, "base64") : value;

/** Each table at least once, with some of its rows. It fails at the end unless the file is whole. */
export async function* readRows(file: string): AsyncGenerator<{ table: Table; rows: Values[] }> {
  let table: Table | undefined;
  let [read, promised] = [0, -1];
  const rows: Values[] = [];
  for await (const line of linesOf(file)) {
    if (table && (!Array.isArray(line) || rows.length === BATCH_ROWS))
      yield { table, rows: convertBytes(table, rows.splice(0), fromBase64) };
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

/** What a kill left of this occasion's backups. The caller knows that none is being written. */
export function removePartialBackups(dataDir: string, occasion: string): void {
  for (const name of readdirSync(join(dataDir, "backups")))
    if (name.startsWith(occasion) && name.endsWith(".partial")) rmSync(join(dataDir, "backups", name));
}

/** A rename is on disk only once its folder is. Windows cannot open a folder. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

/** An upgrade waits for its backup. The usual level takes three times as long, for a file that is an eighth smaller. */
const GZIP = { level: 1, chunkSize: 256 * 1024 };

/** Gives the number of rows. The file has its name only once it is whole and on disk, and only its owner can read it. */
export async function writeBackup(
  connection: Connection,
  { migrations, tables }: Contents,
  { file, dataDir, takenAt, progress }: { file: string; dataDir: string; takenAt: Date; progress: Progress },
): Promise<number> {
  const text = (line: Line): string => `${JSON.stringify(line)}\n`;
  let [rows, total] = [0, 0];
  for (const table of tables) total += await connection.tables.count(table);
  const count = counting(onlyWhenLong(progress), "Backing up the database", total, "rows");
  async function* lines(): AsyncGenerator<string> {
    yield text({ resumegateBackup: 1, takenAt: takenAt.toISOString(), migrations, ...secretOf(dataDir) });
    for (const table of tables) {
      yield text({ table });
      for await (const page of connection.tables.pages(table)) {
        rows += page.length;
        count(rows);
        yield convertBytes(table, page, toBase64).map(text).join("");
      }
    }
    yield text({ rows });
  }

  const partial = `${file}.${process.pid}.partial`;
  const source = lines();
  try {
    await streams.pipeline(
      source,
      createGzip(GZIP),
      createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true, highWaterMark: 4 * GZIP.chunkSize }),
    );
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
export async function loadBackup(
  connection: Connection,
  file: string,
  { migrations }: Header,
  onRows: (count: number) => void = () => undefined,
): Promise<number> {
  await applyMigrations(
    connection,
    pendingMigrations(connection.dialect, []).filter(({ name }) => migrations.includes(name)),
  );
  let count = 0;
  for await (const { table, rows } of readRows(file)) {
    await connection.tables.insert(table, rows);
    await connection.tables.continueIds(table);
    count += rows.length;
    onRows(count);
  }
  return count;
}
