import { tmpdir } from "node:os";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import { ON_POSTGRESQL, createDatabase } from "./database";

/** Migrates one PostgreSQL database before the tests, which then copy it. SQLite migrates as fast as it copies. */
export default async function setUpTemplate() {
  if (!ON_POSTGRESQL) return;
  const { url, drop } = await createDatabase();
  await openDatabase({ dataDir: tmpdir(), databaseUrl: url }).then(closeDatabase);
  process.env.TEST_DATABASE_TEMPLATE = new URL(url).pathname.slice(1);
  return drop;
}
