import { existsSync } from "node:fs";
import { readConfig } from "@/lib/entry/server/config";
import { readSecret } from "@/lib/entry/server/secret";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { secretRow } from "@/lib/platform/cluster/shared-secret";
import { sqliteFile } from "@/lib/platform/database/connection";
import { holdSqlite } from "@/lib/platform/database/hold-sqlite";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { moveToPostgresql } from "@/lib/platform/database/postgresql/move-from-sqlite";
import { sqliteTables } from "@/lib/platform/database/sqlite/connection";

/** A raw "/", "?" or "#" in a password would make part of it the host or the database's name, which errors quote. */
function checkUrl(url: string): void {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new Error("Give a postgresql:// URL.");
  if (/^[^/]*\/\/[^/?#]*[/?#].*@/.test(url) || !URL.canParse(url.replace("@/", "@localhost/")))
    throw new Error('The URL cannot be read. Percent-encode any "/", "?", "#" or "@" in its password.');
}

export async function migrateTo(url: string): Promise<void> {
  checkUrl(url);
  const { dataDir } = readConfig();
  const file = sqliteFile(dataDir);
  if (!existsSync(file)) throw new Error(`There is no ${file}. Set RESUMEGATE_DATA_DIR as for the server.`);
  const secret = readSecret(dataDir);
  if (secret === null) throw new Error(`There is no secret in ${dataDir}. Set RESUMEGATE_SECRET as for the server.`);
  setSealingSecret(secret);

  // Both sides need this release's tables, but a file must not be migrated under a running server.
  holdSqlite(file).close();
  await openDatabase({ dataDir });
  await closeDatabase();

  const source = holdSqlite(file);
  const counts = await moveToPostgresql(sqliteTables(source), url, secretRow().fingerprint).finally(() =>
    source.close(),
  );
  for (const [table, count] of counts) if (count > 0) console.log(`${String(count).padStart(10)}  ${table}`);
  const rows = [...counts.values()].reduce((sum, count) => sum + count, 0);
  console.log(`\nMoved ${rows} rows. The counts match in all ${counts.size} tables.`);
  console.log("Set DATABASE_URL to that URL and start the server, with the same secret.");
  console.log(`${file} is now an old copy. Start no server on it: it would not know what has been resumed since.`);
}
