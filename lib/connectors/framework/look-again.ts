import { chunks } from "@/lib/base/collections";
import type { Job } from "@/lib/core/jobs/job";
import { catchUp } from "@/lib/core/periods/expect-starts";
import { withFacts } from "@/lib/core/periods/load-periods";
import { settle } from "@/lib/core/periods/settle";
import type { Tx } from "@/lib/platform/database/driver";
import { isCron } from "@/lib/rules/schedule/types";

/** Judges all that has waited for word from these jobs' source. The jobs must be locked. */
export async function lookAgain(tx: Tx, jobs: Job[], now: Date, options: { history: boolean }): Promise<void> {
  for (const job of jobs) {
    const { schedule } = job.definition;
    if (schedule && !isCron(schedule)) job.nextLookAt ??= now;
    await catchUp(tx, job, now, options);
  }
  for (const some of chunks(jobs, 500)) {
    const waiting = await tx.period.findMany({
      where: {
        jobId: { in: some.map(({ id }) => id) },
        state: { in: ["due", "running", "unknown"] },
        reason: { in: ["within_grace", "running", "source_silent"] },
      },
    });
    for (const rows of chunks(waiting, 500)) await settle(tx, await withFacts(some, rows), now);
  }
}
