import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { z } from "zod";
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
export type Line = Header | { table: Table } | Values | { rows: number };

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
