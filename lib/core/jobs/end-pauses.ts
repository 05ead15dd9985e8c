import { read, write } from "@/lib/platform/database/database";
import { lockJobs } from "./lock-jobs";
import { endPauseIfOver } from "./pause-job";

const BATCH = 250;

/** Lifts the pauses whose end has come. It reads only what the index says is due. */
export async function endPauses(now: Date): Promise<void> {
  for (;;) {
    const due = await read().job.findMany({
      where: { pauseEndsAt: { lte: now } },
      select: { name: true },
      take: BATCH,
    });
    if (due.length === 0) return;
    await write(async (tx) => {
      const jobs = await lockJobs(
        tx,
        due.map(({ name }) => name),
      );
      for (const job of jobs.values()) await endPauseIfOver(tx, job, now);
    });
  }
}
