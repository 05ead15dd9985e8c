import pg from "pg";

const CHANNEL = "resumegate_changes";
/** A connection can die without a word. Only an answer that never comes shows it. */
const PATIENCE_MS = 5000;
const LISTENER = "resumegate listener";

/** One connection, over which the servers of a database hear each other. */
export interface Broadcast {
  /** In one statement. Every listener hears them, this one too. */
  send(payloads: string[]): Promise<void>;
  othersListen(): Promise<boolean>;
  /** Rolls back what the server of this name has left open, which frees its locks. */
  endTransactionsOf(server: string): Promise<void>;
  close(): Promise<void>;
}

export async function openBroadcast(
  connectionString: string,
  { onPayload, onLost }: { onPayload: (payload: string) => void; onLost: () => void },
): Promise<Broadcast> {
  const client = new pg.Client({
    connectionString,
    connectionTimeoutMillis: PATIENCE_MS,
    query_timeout: PATIENCE_MS,
  });
  client.on("error", onLost).on("notification", ({ payload = "" }) => onPayload(payload));
  async function close(): Promise<void> {
    // A polite end waits for the other side, which may be gone.
    const impatience = setTimeout(() => client.connection.stream.destroy(), 1000);
    await client.end();
    clearTimeout(impatience);
  }

  try {
    await client.connect();
    await client.query(`SET application_name = '${LISTENER}'; LISTEN ${CHANNEL}`);
  } catch (error) {
    await close();
    throw error;
  }

  const others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
  return {
    async send(payloads) {
      await client.query(`SELECT pg_notify('${CHANNEL}', payload) FROM unnest($1::text[]) payload`, [payloads]);
    },
    async othersListen() {
      return (await client.query(`SELECT 1 ${others} AND application_name = $1`, [LISTENER])).rows.length > 0;
    },
    async endTransactionsOf(server) {
      await client.query(
        `SELECT pg_terminate_backend(pid) ${others} AND usename = current_user AND application_name = $1
           AND xact_start < now() - interval '5 seconds'`,
        [server],
      );
    },
    close,
  };
}
