import { chunks } from "@/lib/base/collections";
import { log } from "@/lib/base/log";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { markForgotten } from "@/lib/core/periods/forgotten";
import { loadRows } from "@/lib/core/periods/load-periods";
import { endOrder, liveOrder } from "@/lib/core/periods/orders";
import { settle } from "@/lib/core/periods/settle";
import { SYSTEM } from "@/lib/platform/access/actor";
import { ACCESS_LOCKED, HOW_TO_REVIEW, awaitsReview } from "@/lib/platform/access/locked-access";
import { audit } from "@/lib/platform/audit/audit";
import { driver, read, write } from "@/lib/platform/database/database";
import type { Restore, Tx } from "@/lib/platform/database/driver";
import { STOPPED_STATES } from "@/lib/rules/decision/types";

const OPEN_STATES = [...STOPPED_STATES, "resuming", "running", "due"];
const BATCH = 250;

async function doubtOpenPeriods(tx: Tx, restore: Restore, now: Date): Promise<void> {
  const open = await tx.period.findMany({
    where: { state: { in: OPEN_STATES } },
    select: { id: true, job: { select: { name: true } } },
  });
  for (const batch of chunks(open, BATCH)) {
    const jobs = await lockJobs(
      tx,
      batch.map(({ job }) => job.name),
    );
    const periods = await loadRows(
      jobs.values(),
      batch.map(({ id }) => id),
    );
    // Not through `changePeriod`: it would first let an old order expire, as if it had certainly not run.
    for (const period of periods) {
      const order = liveOrder(period);
      if (order) endOrder(period, order, { actor: SYSTEM, status: "unknown", cause: "restored" }, now);
      markForgotten(period, restore, now);
    }
    await settle(tx, periods, now);
  }
}

/** Anything may have happened since the backup to what was open in it. A server calls this before it does anything else. */
export async function finishRestore(now: Date): Promise<void> {
  if (await awaitsReview()) log.warn(`${ACCESS_LOCKED} ${HOW_TO_REVIEW}`);
  const unfinished = { where: { finished: false } };
  if ((await read().restore.count(unfinished)) === 0) return;
  await write(async (tx) => {
    await driver().lockName(tx, "restore");
    for (const restore of await tx.restore.findMany(unfinished)) {
      const detail = { backupAt: restore.backupAt.toISOString() };
      await audit(tx, { actor: SYSTEM, action: "database.restored", at: now, detail });
      await doubtOpenPeriods(tx, restore, now);
      await tx.restore.update({ where: { id: restore.id }, data: { finished: true } });
    }
  });
}
