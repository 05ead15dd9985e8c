import { chunks, groupBy } from "@/lib/base/collections";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import type { Summary } from "@/lib/core/periods/cache-columns";
import { removeItems } from "@/lib/core/periods/stored-items";
import { tombstoneOf } from "@/lib/core/records/tombstone";
import { expireEvidence } from "@/lib/core/sources/evidence";
import { announce } from "@/lib/platform/database/changes";
import { read, write } from "@/lib/platform/database/database";
import type { Prisma, Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, updateRows } from "@/lib/platform/database/sql";
import type { RunFold } from "@/lib/rules/decision/fold";
import { LIVE_ORDER_STATUSES } from "@/lib/rules/decision/types";

const BATCH = 200;

const SETTLED_RUN = {
  id: true,
  periodId: true,
  lookup: true,
  fold: true,
  period: { select: { state: true, summary: true, job: { select: { name: true } } } },
} as const;

type SettledRun = Prisma.RunGetPayload<{ select: typeof SETTLED_RUN }>;

/** A record's ID is a UUID that begins with the time of its arrival, so the primary key is the index by age. */
function firstIdAt(time: Date): string {
  const hex = time.getTime().toString(16).padStart(12, "0");
  return `${hex.slice(0, 8)}-${hex.slice(8)}-0000-0000-000000000000`;
}

/** Of these runs, those whose period is settled and has seen nothing, from a job or a person, since `before`. */
async function settledRuns(tx: Tx, runRowIds: string[], before: Date): Promise<SettledRun[]> {
  const runs = await tx.run.findMany({ where: { id: { in: runRowIds } }, select: SETTLED_RUN });
  const settled = runs.filter(({ period }) => period.state === "ok" || period.state === "closed");
  if (settled.length === 0) return [];
  const periodId = { in: [...new Set(settled.map((run) => run.periodId))] };
  const select = { periodId: true };
  const recent = { gte: before };

  const siblings = await tx.run.findMany({ where: { periodId }, select: { id: true, periodId: true } });
  const heard = new Set<string>();
  for (const some of chunks(siblings, IDS_AT_ONCE)) {
    const found = await tx.record.groupBy({
      by: ["runRowId"],
      where: { runRowId: { in: some.map(({ id }) => id) }, receivedAt: recent },
    });
    for (const { runRowId } of found) heard.add(runRowId);
  }
  const inUse = [
    ...siblings.filter(({ id }) => heard.has(id)),
    ...(await tx.act.findMany({ where: { periodId, at: recent }, select })),
    ...(await tx.handoff.findMany({ where: { periodId, OR: [{ status: "open" }, { endedAt: recent }] }, select })),
    ...(await tx.order.findMany({ where: { periodId }, select: { ...select, status: true } })).filter(({ status }) =>
      LIVE_ORDER_STATUSES.some((live) => live === status),
    ),
  ];
  const kept = new Set(inUse.map((row) => row.periodId));
  return settled.filter((run) => !kept.has(run.periodId));
}

/** Removes one batch of what arrived before `before`. Gives the ID to go on after, or null at the end. */
export async function removeRecords(after: string, before: Date, now: Date): Promise<string | null> {
  const found = await read().record.findMany({
    where: { id: { gt: after, lt: firstIdAt(before) } },
    orderBy: { id: "asc" },
    take: BATCH,
    select: { id: true, runRowId: true, receivedAt: true },
  });
  const byRun = groupBy(found, ({ runRowId }) => runRowId);
  const likely = found.length > 0 ? await settledRuns(read(), [...byRun.keys()], before) : [];

  if (likely.length > 0) {
    await write(async (tx) => {
      const names = new Set(likely.map(({ period }) => period.job.name));
      await lockJobs(tx, [...names]);
      // Asked again under the lock: a record may have reopened a period, or another server may have been here.
      const runs = await settledRuns(
        tx,
        likely.map(({ id }) => id),
        before,
      );
      const recordsOf = ({ id }: SettledRun): typeof found => byRun.get(id) ?? [];
      const tombstones = runs.map((run) => {
        const lastArrival = Math.max(...recordsOf(run).map(({ receivedAt }) => receivedAt.getTime()));
        return { id: run.id, fold: JSON.stringify(tombstoneOf(JSON.parse(run.fold) as RunFold, lastArrival, now)) };
      });
      await updateRows(tx, "Run", tombstones);
      const summaries = new Map(runs.map(({ periodId, period }) => [periodId, JSON.parse(period.summary) as Summary]));
      const quoting = [...summaries].filter(([, { stopReason, owner }]) => stopReason ?? owner);
      await updateRows(
        tx,
        "Period",
        quoting.map(([id, summary]) => ({
          id,
          summary: JSON.stringify({ ...summary, stopReason: null, stopStatement: undefined, owner: null }),
        })),
      );
      await tx.record.deleteMany({ where: { id: { in: runs.flatMap(recordsOf).map(({ id }) => id) } } });
      await expireEvidence(
        tx,
        runs.map(({ lookup }) => lookup),
      );
      const periodIds = { in: [...summaries.keys()] };
      await tx.probe.deleteMany({ where: { periodId: periodIds } });
      await removeItems(tx, periodIds.in);
      // Without its answer, an old request for output would count as open if the period stopped again.
      await tx.period.updateMany({ where: { id: periodIds, outputRound: { not: null } }, data: { outputRound: null } });
      for (const name of names) announce("job", name);
    });
  }
  return found[BATCH - 1]?.id ?? null;
}
