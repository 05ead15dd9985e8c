import { randomBytes } from "node:crypto";
import pg from "pg";

export const ON_POSTGRESQL = !!process.env.TEST_DATABASE_URL;

export async function runOnPostgresql(connectionString: string, sql: string) {
  const client = new pg.Client({ connectionString });
  // The query fails with the cause.
  client.on("error", () => undefined);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/**
 * An empty database, or a copy of `template`, on the server that TEST_DATABASE_URL names. Without one the URL is empty,
 * which means SQLite.
 */
export async function createDatabase(template = "template1") {
  const server = process.env.TEST_DATABASE_URL;
  if (!server) return { url: "", drop: async () => {} };
  const name = `resumegate_test_${randomBytes(6).toString("hex")}`;
  await runOnPostgresql(server, `CREATE DATABASE ${name} TEMPLATE ${template}`);
  const url = Object.assign(new URL(server), { pathname: name }).href;
  return { url, drop: async () => void (await runOnPostgresql(server, `DROP DATABASE ${name} WITH (FORCE)`)) };
}
