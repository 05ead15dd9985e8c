import type { Relay } from "./relay-changes";
import { requireSharedSecret } from "./shared-secret";

const ALONE: Relay = { othersRun: () => Promise.resolve(false), stop: () => Promise.resolve() };

/** Call it once the database is open and the secret is set. Only PostgreSQL can be shared. */
export async function joinServers(databaseUrl: string | undefined): Promise<Relay> {
  if (!databaseUrl) return ALONE;
  await requireSharedSecret();
  return (await import("./relay-changes")).relayChanges(databaseUrl);
}
