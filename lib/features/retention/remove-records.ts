import { chunks, groupBy } from "@/lib/base/collections";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { summaryOf } from "@/lib/core/periods/stored-summary";
import { removeItems } from "@/lib/core/periods/stored-items";
import { loadRuns, saveRuns } from "@/lib/core/periods/stored-runs";
import { eraseFindings } from "@/lib/core/probes/assistant-findings";
import { tombstoneOf } from "@/lib/core/records/tombstone";
import { expireEvidence } from "@/lib/core/sources/evidence";
import { serverNotes } from "@/lib/i18n/en/server-notes";
import { announce } from "@/lib/platform/database/changes";
import { read, write } from "@/lib/platform/database/database";
import type { Prisma, Record as RecordRow, Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, query, updateRows } from "@/lib/platform/database/sql";
import { LIVE_ORDER_STATUSES } from "@/lib/rules/decision/types";

const BATCH = 200;

const SETTLED_RUN = {
  id: true,
  periodId: true,
  period: { select: { state: true, summary: true, job: { select: { name: true } } } },
} as const;

type OldRow = Pick<RecordRow, "id" | "receivedAt">;
type SettledRun = Prisma.RunGetPayload<{ select: typeof SETTLED_RUN }>;

/** A record's ID is a UUID that begins with the time of its arrival, so the primary key is the index by age. */
function firstIdAt(time: Date): string {
  const hex = time.getTime().toString(16).padStart(12, "0");
  return `${hex.slice(0, 8)}-${hex.slice(8)}-0000-0000-000000000000`;
}

/** Those of the periods that a record has reached at or after `since`. */
async function heardSince(periodIds: string[], since: Date): Promise<string[]> {
  const runs = await loadRuns("periodId", periodIds);
  const heard = new Set(
    runs.filter(({ records }) => records?.some(([at]) => at >= since.getTime())).map(({ id }) => id),
  );
  const inRows = runs.filter(({ records }) => !records).map(({ id }) => id);
  for (const some of chunks(inRows, IDS_AT_ONCE)) {
    const where = { runRowId: { in: some }, receivedAt: { gte: since } };
    for (const { runRowId } of await read().record.groupBy({ by: ["runRowId"], where })) heard.add(runRowId);
  }
  return runs.filter(({ id }) => heard.has(id)).map(({ periodId }) => periodId);
}

/** Of these runs, those whose period is settled and has seen nothing, from a job or a person, since `before`. */
async function settledRuns(tx: Tx, runRowIds: string[], before: Date): Promise<SettledRun[]> {
  const runs = await tx.run.findMany({ where: { id: { in: runRowIds } }, select: SETTLED_RUN });
  const settled = runs.filter(({ period }) => period.state === "ok" || period.state === "closed");
  if (settled.length === 0) return [];
  const periodId = { in: [...new Set(settled.map((run) => run.periodId))] };
  const select = { periodId: true };
  const recent = { gte: before };

  const inUse = [
    ...(await heardSince(periodId.in, before)).map((id) => ({ periodId: id })),
    ...(await tx.act.findMany({ where: { periodId, at: recent }, select })),
    ...(await tx.handoff.findMany({ where: { periodId, OR: [{ status: "open" }, { endedAt: recent }] }, select })),
    ...(await tx.order.findMany({ where: { periodId }, select: { ...select, status: true } })).filter(({ status }) =>
      LIVE_ORDER_STATUSES.some((live) => live === status),
    ),
  ];
  const kept = new Set(inUse.map((row) => row.periodId));
  return settled.filter((run) => !kept.has(run.periodId));
}

/** Of the settled runs among these, removes the records that are packed, and those that have the rows given. */
async function removeFrom(rowsByRun: Map<string, OldRow[]>, before: Date, now: Date): Promise<void> {
  const likely = rowsByRun.size > 0 ? await settledRuns(read(), [...rowsByRun.keys()], before) : [];
  if (likely.length === 0) return;
  await write(async (tx) => {
    const names = new Set(likely.map(({ period }) => period.job.name));
    await lockJobs(tx, [...names]);
    // Asked again under the lock: a record may have reopened a period, or another server may have been here.
    const settled = await settledRuns(
      tx,
      likely.map(({ id }) => id),
      before,
    );
    const rowsOf = ({ id }: { id: string }): OldRow[] => rowsByRun.get(id) ?? [];
    const runs = (
      await loadRuns(
        "id",
        settled.map(({ id }) => id),
      )
    ).filter((run) => run.records ?? rowsOf(run).length > 0);
    await saveRuns(
      tx,
      runs.map((run) => {
        const arrivals = run.records?.map(([at]) => at) ?? rowsOf(run).map(({ receivedAt }) => receivedAt.getTime());
        return { ...run, records: null, packedAt: null, fold: tombstoneOf(run.fold, Math.max(...arrivals), now) };
      }),
    );
    const summaries = new Map(settled.map(({ periodId, period }) => [periodId, summaryOf(period)]));
    const quoting = [...summaries].filter(([, { stopReason, owner }]) => stopReason ?? owner);
    await updateRows(
      tx,
      "Period",
      quoting.map(([id, summary]) => ({
        id,
        summary: JSON.stringify({ ...summary, stopReason: null, stopStatement: undefined, owner: null }),
      })),
    );
    await tx.record.deleteMany({ where: { id: { in: runs.flatMap(rowsOf).map(({ id }) => id) } } });
    await expireEvidence(tx, runs);
    const periodIds = { in: [...summaries.keys()] };
    await tx.probe.deleteMany({ where: { periodId: periodIds } });
    await eraseFindings(tx, periodIds.in, serverNotes.removed);
    await removeItems(tx, periodIds.in);
    // Without its answer, an old request for output would count as open if the period stopped again.
    await tx.period.updateMany({ where: { id: periodIds, outputRound: { not: null } }, data: { outputRound: null } });
    for (const name of names) announce("job", name);
  });
}

/** Removes one batch of the rows that arrived before `before`. Gives the ID to go on after, or null at the end. */
export async function removeRecordRows(after: string, before: Date, now: Date): Promise<string | null> {
  const found = await read().record.findMany({
    where: { id: { gt: after, lt: firstIdAt(before) } },
    orderBy: { id: "asc" },
    take: BATCH,
    select: { id: true, runRowId: true, receivedAt: true },
  });
  await removeFrom(
    groupBy(found, ({ runRowId }) => runRowId),
    before,
    now,
  );
  return found[BATCH - 1]?.id ?? null;
}

export interface PackedPlace {
  packedAt: Date;
  id: string;
}

/** The same for the records that are packed into their runs. */
export async function removePackedRecords(after: PackedPlace, before: Date, now: Date): Promise<PackedPlace | null> {
  const found = await query<PackedPlace>(
    `SELECT "packedAt", "id" FROM "Run" WHERE "packedAt" >= ? AND "packedAt" < ? AND ("packedAt" > ? OR "id" > ?)
     ORDER BY "packedAt", "id" LIMIT ${BATCH}`,
    ...[after.packedAt, before, after.packedAt, after.id],
  );
  await removeFrom(new Map(found.map(({ id }) => [id, []])), before, now);
  return found[BATCH - 1] ?? null;
}
