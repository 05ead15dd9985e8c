import { prepareDataDir, readConfig } from "@/lib/entry/server/config";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { adoptSecret } from "@/lib/platform/cluster/shared-secret";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";

/** The way back in where the secret of a PostgreSQL install is lost. */
export async function adoptThisSecret(): Promise<void> {
  const config = readConfig();
  if (!config.databaseUrl) throw new Error("Set DATABASE_URL as for the server. SQLite takes any secret.");
  setSealingSecret(prepareDataDir(config.dataDir));
  await openDatabase(config);
  await adoptSecret().finally(closeDatabase);
  console.log(
    "The database now goes with this secret. Give it to every server. Everyone signs in again, and what the old one " +
      "sealed must be given again: the settings of channels and sources, the ping key, and webhook signing keys.",
  );
}
