import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { unpack } from "@/lib/platform/database/packing";
import { runOnPostgresql } from "./database";
import type { TestServer } from "./server";

/** What is packed into the server's runs. It is compressed, so a search of the database's bytes would miss it. */
export async function packedText({ dataDir, environment: { DATABASE_URL } }: TestServer): Promise<string> {
  const sql = `SELECT "packed" FROM "Run"`;
  const file = DATABASE_URL ? null : new Sqlite(join(dataDir, "resumegate.db"), { readonly: true });
  const rows = file?.prepare(sql).all() ?? (await runOnPostgresql(DATABASE_URL!, sql));
  file?.close();
  return rows.map(({ packed }) => unpack(packed)).join();
}
