import { randomUUID } from "node:crypto";
import pg from "pg";

/** Names this process to PostgreSQL, and to the other servers. */
export const SERVER_NAME = `resumegate ${randomUUID()}`;

/**
 * With `off`, which a cluster, a database or a role may have, a commit is confirmed before it is on disk. Any other choice
 * is kept, and is set all the same, so that a reload of the configuration cannot turn it off under an open session.
 */
export const WAIT_FOR_SYNC = `SELECT set_config('synchronous_commit',
  coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), false)`;

/**
 * Our statements are written for our indexes. With missing or old statistics, the planner would read a whole table, or sort
 * a job's whole history for its latest period. Where there is no index it still scans, at a cost that would set off the JIT.
 */
const FOLLOW_INDEXES = "SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off";

export const SESSION_SETTINGS: pg.PoolConfig = {
  application_name: SERVER_NAME,
  // No transaction of ours waits for anything but the database. One that sits idle is a frozen server's, and holds locks.
  // Set by a statement, because a pooler refuses a start-up parameter that it does not know.
  onConnect: (client) =>
    client.query(`SET idle_in_transaction_session_timeout = '10s'; ${FOLLOW_INDEXES}; ${WAIT_FOR_SYNC}`),
};

const PATIENCE_MS = 10_000;

async function backendsOf(client: pg.Client): Promise<Set<number | undefined>> {
  const ask = async (): Promise<number | undefined> =>
    (await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid")).rows[0]?.pid;
  return new Set([await ask(), await ask()]);
}

/**
 * LISTEN, settings and the backup's lock all belong to a session, and a pooler in transaction mode would lose them without
 * a word. It shows when one connection reaches two backends, or two connections reach the same one.
 */
export async function requireOwnSession(client: pg.Client, connectionString: string): Promise<void> {
  const other = new pg.Client({ connectionString, connectionTimeoutMillis: PATIENCE_MS, query_timeout: PATIENCE_MS });
  other.on("error", () => undefined);
  try {
    await other.connect();
    const [ours, theirs] = [await backendsOf(client), await backendsOf(other)];
    if (ours.size === 1 && theirs.size === 1 && new Set([...ours, ...theirs]).size === 2) return;
  } finally {
    await other.end();
  }
  throw new Error(
    "DATABASE_URL leads to a pooler in transaction or statement mode, where LISTEN and session locks do not work. " +
      "Set pool_mode = session for this database, or connect to PostgreSQL itself.",
  );
}
