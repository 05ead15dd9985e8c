import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { digest } from "@/lib/base/digest";
import type { Header, Line } from "@/lib/platform/database/backup-file";
import type { Connection } from "@/lib/platform/database/connection";
import type { Contents } from "./contents";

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
    await pipeline(source, createGzip(), createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true }));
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
