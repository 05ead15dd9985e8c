import { chunks } from "@/lib/base/collections";
import type { Job } from "@/lib/core/jobs/job";
import { addAct } from "@/lib/core/periods/add-act";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { liveOrder } from "@/lib/core/periods/order-changes";
import { changeRow, type Period } from "@/lib/core/periods/period";
import { rejudge } from "@/lib/core/periods/rejudge";
import { settle } from "@/lib/core/periods/settle";
import { SYSTEM } from "@/lib/platform/access/actor";
import type { Tx } from "@/lib/platform/database/driver";
import { horizon } from "@/lib/platform/database/future";
import { IDS_AT_ONCE } from "@/lib/platform/database/sql";
import { pullBackRuns } from "./pull-back-runs";
import type { Step } from "./step";

/** Nobody has missed a start whose time has not come. The watcher expects it again when it does. */
function withdrawStart(period: Period, now: Date): void {
  const { row, runs } = period;
  if (!row.dueAt || row.dueAt <= now || runs.length > 0) return;
  // Closed, it would refuse that start, and hide its absence.
  if (rejudge(period, now).closure)
    addAct(period, SYSTEM, { kind: "reopening", reason: "It was closed while the server's clock was fast." }, now);
  changeRow(period, { dueAt: null, owner: null, ownerId: null, ownedAt: null });
}

/** How old its answers are can no longer be told, so an order that has not been taken up lapses. */
function pullBackOrder(period: Period, now: Date): void {
  const order = liveOrder(period);
  if (!order) return;
  if (order.issuedAt > horizon(now)) period.unsaved.orders.add(Object.assign(order, { issuedAt: now, expiresAt: now }));
  if (order.claimedAt && order.claimedAt > horizon(now))
    period.unsaved.orders.add(Object.assign(order, { claimedAt: now }));
}

/** Judges at `now` what was judged at a later time. Gives the IDs of the jobs that this took a stop from. */
export async function pullBackPeriods(tx: Tx, jobs: Job[], step: Step, now: Date): Promise<Set<number>> {
  const found = await tx.period.findMany({
    where: {
      jobId: { in: jobs.map(({ id }) => id) },
      OR: [{ rank: { lte: quietRank("due") } }, { dueAt: { gt: now } }, { activeAt: { gt: horizon(now) } }],
    },
    select: { id: true, jobId: true, since: true, activeAt: true },
    orderBy: { sortAt: "asc" },
  });
  // The runs first, each period by itself: one that moves changes another period.
  for (const { id } of found.filter(({ activeAt }) => activeAt && activeAt > horizon(now))) {
    for (const period of (await loadPeriods(jobs, [id])).values()) {
      await pullBackRuns(tx, period, step, now);
      await settle(tx, [period], now);
    }
  }
  for (const some of chunks(found, IDS_AT_ONCE)) {
    const ids = some.map(({ id }) => id);
    const periods = [...(await loadPeriods(jobs, ids)).values()];
    for (const period of periods) {
      withdrawStart(period, now);
      pullBackOrder(period, now);
      if (period.row.ownedAt && period.row.ownedAt > horizon(now)) changeRow(period, { ownedAt: now });
    }
    await settle(tx, periods, now);
  }
  return new Set(found.filter(({ since }) => since > now).map(({ jobId }) => jobId));
}
