import { existsSync } from "node:fs";
import { join } from "node:path";
import { copyJob, copyPeriods } from "./copy-rows";
import { type Admin, defineDailyJobs, reportAll, reportLastNight, startServer, withServer } from "./install";
import type { Settings } from "./settings";

export const RUNS_EACH = 100;
export const largeSize = ({ short }: Settings): number => (short ? 1000 : 10_000);

const EARLIER = "earlier";

/** A server on SQLite with 100 runs for each job, where every tenth job has an open stop. Its data is made only once. */
export async function withGrownInstall(
  { scratch }: Settings,
  jobs: number,
  work: (server: Admin) => Promise<void>,
): Promise<void> {
  const dataDir = join(scratch, `${jobs}-jobs`);
  if (!existsSync(dataDir)) {
    await withServer(startServer(dataDir), (server) => defineDailyJobs(server, 1));
    await copyJob({ dataDir }, "bench job ", jobs - 1);
    await withServer(startServer(dataDir), (server) =>
      reportAll(server, jobs, () => ({ period: EARLIER, runId: EARLIER, status: "succeeded" })),
    );
    await copyPeriods({ dataDir }, { where: "TRUE", times: RUNS_EACH - 2, everyMs: 86_400_000 });
    await withServer(startServer(dataDir), (server) => reportLastNight(server, jobs));
  }
  await withServer(startServer(dataDir), work);
}
