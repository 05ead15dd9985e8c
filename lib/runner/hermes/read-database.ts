import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { causeOf } from "@/lib/runner/system/cause-of";
import { ifThere } from "@/lib/runner/system/files";
import { pause } from "@/lib/runner/system/pause";
import { scratchFolder, type Fields } from "./values";

/** The newest rows may be in the log alone, and a journal undoes a write that was left half done. */
const SUFFIXES = ["", "-wal", "-journal"];
const TRIES = 8;

export interface Table {
  columns: string[];
  rows: Fields[];
}

type Tables = Partial<Record<string, Table>>;
type Parts = (Buffer | null)[];

const readParts = (file: string): Parts => SUFFIXES.map((suffix) => ifThere(() => readFileSync(file + suffix)));

/** No lock is taken, so a copy counts only if a second reading finds the same bytes. */
async function steadyParts(file: string, read: typeof readParts): Promise<Parts> {
  for (let tried = 1; tried <= TRIES; tried += 1) {
    const [first, second] = [read(file), read(file)];
    if (first.every((part, at) => (part && second[at] ? part.equals(second[at]) : part === second[at]))) return first;
    await pause(20 * tried);
  }
  throw new Error("it changed during every attempt to copy it");
}

function tablesIn(copy: string, names: string[]): Tables {
  const database = new Database(copy, { fileMustExist: true });
  try {
    const health = String(database.pragma("quick_check(1)", { simple: true }));
    if (health !== "ok") throw new Error(`it is damaged: ${health}`);
    const present = database.prepare("SELECT name FROM sqlite_master").pluck().all();
    const tables = names
      .filter((name) => present.includes(name))
      .map((name): [string, Table] => {
        const query = database.prepare<[], Fields>(`SELECT * FROM "${name}"`);
        return [name, { columns: query.columns().map((column) => column.name), rows: query.all() }];
      });
    return Object.fromEntries(tables);
  } finally {
    database.close();
  }
}

/** Those of the tables that exist. SQLite only ever sees a copy: even read-only, it makes files beside what it opens. */
export async function readTables(file: string, names: string[], read = readParts): Promise<Tables> {
  const folder = scratchFolder();
  try {
    const parts = await steadyParts(file, read);
    if (!parts[0]) return {};
    const copy = join(folder, "copy.db");
    parts.forEach((part, at) => part && writeFileSync(copy + SUFFIXES[at], part));
    return tablesIn(copy, names);
  } catch (error) {
    throw new Error(`${file} cannot be read (${causeOf(error)}).`, { cause: error });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function requireColumns(file: string, name: string, table: Table, needed: string[]): void {
  const missing = needed.filter((column) => !table.columns.includes(column));
  if (missing.length === 0) return;
  throw new Error(
    `The table ${name} in ${file} has no column ${missing.join(", ")}. It is from a version of Hermes that this Resumegate cannot read.`,
  );
}
