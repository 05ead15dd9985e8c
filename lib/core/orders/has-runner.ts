import type { Job } from "@/lib/core/jobs/job";
import { read } from "@/lib/platform/database/database";

/** Such as `20261003T000002Z-9f3a1c7e`. */
const RUNNERS_RUN_ID = /^\d{8}T\d{6}Z-[0-9a-f]{8}$/;
const PERIODS_LOOKED_AT = 5;

/** Whether there is a runner to take `resumegate resume`. Until its next start, a stored job may show that only by its run IDs. */
export async function hasRunner({ id, runner, agentName }: Job): Promise<boolean> {
  if (runner || agentName) return true;
  const periods = await read().period.findMany({
    where: { jobId: id, runs: { some: {} } },
    orderBy: { sortAt: "desc" },
    take: PERIODS_LOOKED_AT,
    select: { runs: { select: { runId: true } } },
  });
  return periods.some(({ runs }) => runs.some(({ runId }) => RUNNERS_RUN_ID.test(runId)));
}
