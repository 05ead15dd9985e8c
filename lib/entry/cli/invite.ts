import { existsSync } from "node:fs";
import { localUrl, readConfig } from "@/lib/entry/server/config";
import { SYSTEM } from "@/lib/platform/access/actor";
import { inviteAgain } from "@/lib/platform/access/users";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";

/** The way back in for a sole admin who has forgotten their password. */
export async function invite(email: string): Promise<void> {
  const config = readConfig();
  if (!config.databaseUrl && !existsSync(config.dataDir))
    throw new Error(`There is no data in ${config.dataDir}. Set RESUMEGATE_DATA_DIR as for the server.`);
  await openDatabase(config);
  try {
    const { inviteUrl } = await inviteAgain(
      SYSTEM,
      { email: email.trim().toLowerCase() },
      config.publicUrl ?? localUrl(config),
      new Date(),
    );
    console.log(inviteUrl);
  } finally {
    await closeDatabase();
  }
}
