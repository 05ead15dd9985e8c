import { wireLayers } from "@/lib/entry/server/wire-layers";
import { sweep } from "@/lib/features/retention/retention";
import { closeDatabase, openDatabase } from "@/lib/platform/database/open";
import type { TestServer } from "./server";

/** Runs `work` on the server's database from this process, as a second server would. */
export async function besideServer<Result>(server: TestServer, work: () => Promise<Result>): Promise<Result> {
  wireLayers();
  await openDatabase({ dataDir: server.dataDir, databaseUrl: server.environment.DATABASE_URL || undefined });
  return work().finally(closeDatabase);
}

/** Removes what has arrived up to `time`, as the sweep 400 days after it does. */
export async function sweepUpTo(time: number): Promise<void> {
  await sweep(400, new Date(time + 400 * 86_400_000), new AbortController().signal);
}
