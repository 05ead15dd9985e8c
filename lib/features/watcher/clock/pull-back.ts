import { chunks } from "@/lib/base/collections";
import { lockJobs } from "@/lib/core/jobs/lock-jobs";
import { liveChannels } from "@/lib/features/channels/live-channels";
import { freeEarlySummaries } from "@/lib/features/outbox/free-early-summaries";
import { SYSTEM } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { driver, read, write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { horizon } from "@/lib/platform/database/future";
import { saveRows } from "@/lib/platform/database/sql";
import { OTHER_TIMES, OUTBOX_TIMES, pullBackColumns } from "./plain-columns";
import { pullBackAlerts } from "./pull-back-alerts";
import { pullBackJobs } from "./pull-back-jobs";
import { pullBackPeriods } from "./pull-back-periods";
import { pullBackSources } from "./pull-back-sources";
import type { Step } from "./step";

const JOBS_AT_ONCE = 50;

export function releaseOutbox(): Promise<void> {
  return write((tx) => pullBackColumns(tx, OUTBOX_TIMES, new Date()));
}

/** The time that the clock leapt over was neither unwatched, nor did anything stop in it. */
async function forgetLeap(tx: Tx, now: Date): Promise<void> {
  await tx.stop.deleteMany({ where: { at: { gt: now } } });
  await tx.unwatchedSpan.deleteMany({ where: { endedAt: { gt: horizon(now) } } });
}

/**
 * The one treatment of stored times that lie in the future: whatever waits for one is set to go on from the present.
 * Records, acts and the audit log keep their times. Doing it twice does no harm, and the pass is set back last, so a
 * server that dies half-way begins again.
 */
export async function pullBack(step: Step, noticed?: { from: Date }): Promise<void> {
  for (const channel of await liveChannels()) await freeEarlySummaries(channel, new Date());
  await releaseOutbox();
  await write((tx) => pullBackColumns(tx, OTHER_TIMES, new Date()));
  await pullBackSources(step);

  const names = (await read().job.findMany({ select: { name: true } })).map(({ name }) => name);
  for (const some of chunks(names, JOBS_AT_ONCE)) {
    await write(async (tx) => {
      const jobs = [...(await lockJobs(tx, some)).values()];
      // Read anew, or what has been stored since the first batch would seem to lie ahead.
      const now = new Date();
      await pullBackJobs(tx, jobs, step, now);
      await pullBackAlerts(tx, jobs, await pullBackPeriods(tx, jobs, step, now), now);
    });
  }

  await write(async (tx) => {
    await driver().lockName(tx, "watcher pass");
    const now = new Date();
    if (step.leapt) await forgetLeap(tx, now);
    if (!noticed) return;
    await saveRows(tx, "WatcherPass", [{ id: 1, at: now }]);
    await audit(tx, { actor: SYSTEM, action: "clock.set_back", at: now, detail: noticed });
  });
}
