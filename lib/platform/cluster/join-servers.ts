import { log } from "@/lib/base/log";
import { query } from "@/lib/platform/database/sql";
import type { Relay } from "./relay-changes";
import { requireSharedSecret } from "./shared-secret";

const ALONE: Relay = { othersRun: () => Promise.resolve(false), stop: () => Promise.resolve() };

/** Unlike `synchronous_commit`, no session can set it for itself. */
async function warnOfNoSync(): Promise<void> {
  if ((await query("SELECT 1 WHERE current_setting('fsync') = 'off'")).length > 0)
    log.warn("PostgreSQL has fsync off, so a power cut can lose what this server has acknowledged. Turn it on.");
}

/** Call it once the database is open and the secret is set. Only PostgreSQL can be shared. */
export async function joinServers(databaseUrl: string | undefined): Promise<Relay> {
  if (!databaseUrl) return ALONE;
  await requireSharedSecret();
  await warnOfNoSync();
  return (await import("./relay-changes")).relayChanges(databaseUrl);
}
