import type { Job } from "@/lib/core/jobs/job";
import { addAct } from "@/lib/core/periods/add-act";
import { NOT_OK } from "@/lib/core/periods/by-rank";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { loadPeriods, loadRows } from "@/lib/core/periods/load-periods";
import { liveOrder } from "@/lib/core/periods/orders";
import { newPeriod, periodId, changeRow, type Period } from "@/lib/core/periods/period";
import { rejudge } from "@/lib/core/periods/rejudge";
import { serverSays } from "@/lib/core/periods/server-says";
import { settle } from "@/lib/core/periods/settle";
import { withoutTimesAhead } from "@/lib/core/periods/split-spans";
import { unpackRun, type StoredRun } from "@/lib/core/periods/stored-runs";
import { moveIfInferred } from "@/lib/core/records/move-run";
import { SLACK_SECONDS, slotAt } from "@/lib/core/records/ping-pairing";
import { SYSTEM } from "@/lib/platform/access/actor";
import { horizon } from "@/lib/platform/database/clock-skew";
import { driver } from "@/lib/platform/database/database";
import type { Period as PeriodRow, Record as RecordRow, Tx } from "@/lib/platform/database/driver";
import { placesFor, query } from "@/lib/platform/database/sql";
import { foldRecords } from "@/lib/rules/decision/fold";
import type { Arrival, Report } from "@/lib/rules/decision/report";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { isCron } from "@/lib/rules/schedule/types";
import { HOUR } from "@/lib/rules/schedule/wall-clock";
import { trueTime, type Step } from "./step";

const CLOSED_EARLY = serverSays("closedWithFastClock");

/** A start that is dated by its own arrival, as a ping's is, has the server's time too. */
function arrivalOf({ report: json, receivedAt, sequence }: RecordRow, step: Step, now: Date): Arrival {
  const report = JSON.parse(json) as Report;
  const at = trueTime(receivedAt.getTime(), step, now);
  if (report.startedAt === receivedAt.toISOString()) report.startedAt = new Date(at).toISOString();
  return { report, receivedAt: at, sequence };
}

/** Left where it is, it would hide a start that is missed there, and its own slot would count as missed. */
async function refile(tx: Tx, period: Period, run: StoredRun, now: Date): Promise<void> {
  const { job } = period;
  const { schedule } = job.definition;
  const began = run.fold.started?.first ?? run.fold.seen?.first ?? Infinity;
  const slot = began <= now.getTime() ? slotAt(job.definition, began, SLACK_SECONDS) : null;
  if (slot === null || !isCron(schedule)) return;
  const name = periodOfSlot(schedule, job.definition.period, slot);
  if (name === period.row.name) return;
  const [target = newPeriod(job, name, now)] = (await loadPeriods([job], [periodId(job, name)])).values();
  const reason = serverSays("reportedWithFastClock");
  if (moveIfInferred(period, target, run, { actor: SYSTEM, reason }, now)) await settle(tx, [period, target], now);
}

/** Folds again each run that was last heard of in the future, so that it can go silent and give up its lease. */
async function pullBackRuns(tx: Tx, period: Period, step: Step, now: Date): Promise<void> {
  const ahead = period.runs.filter(({ fold }) => !fold.removed && (fold.seen?.heard ?? 0) > horizon(now).getTime());
  for (const run of ahead) {
    await unpackRun(tx, run);
    const records = await tx.record.findMany({ where: { runRowId: run.id, voidedAt: null } });
    run.fold = foldRecords(records.map((record) => arrivalOf(record, step, now)));
    period.unsaved.runs.add(run);
    if (step.leapt && period.row.slotAt && period.row.slotAt > now) await refile(tx, period, run, now);
  }
}

/** Nobody has missed a start whose time has not come. The watcher expects it again when it does. */
function withdrawStart(period: Period, now: Date): void {
  const { row, runs } = period;
  if (!row.dueAt || row.dueAt <= now || runs.length > 0) return;
  // Closed, it would refuse that start, and hide its absence.
  if (rejudge(period, now).closure)
    addAct(period, SYSTEM, { kind: "reopening", reason: CLOSED_EARLY.text, reasonStatement: CLOSED_EARLY }, now);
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

export type FoundAhead = Pick<PeriodRow, "id" | "jobId" | "since" | "sortAt" | "activeAt">;

/** These jobs' periods that may have been judged at a later time than `now`, oldest first. Each search has its index. */
export async function findPeriodsAhead(jobIds: number[], now: Date): Promise<FoundAhead[]> {
  const ofJobs = `SELECT "id", "jobId", "since", "sortAt", "activeAt" FROM "Period" WHERE "jobId" IN (${placesFor(jobIds)})`;
  const offset = `${driver().milliseconds('"activeAt"')} - ${driver().milliseconds('"sortAt"')}`;
  const far = await query<FoundAhead>(
    // The first condition is word for word that of the index "Period_far_activity".
    `SELECT "id", "jobId", "since", "sortAt", "activeAt" FROM "Period" WHERE ABS(${offset}) > ${HOUR} AND "activeAt" > ?`,
    horizon(now),
  );
  const found = [
    ...far.filter(({ jobId }) => jobIds.includes(jobId)),
    ...(await query<FoundAhead>(`${ofJobs} AND ${NOT_OK} AND "rank" <= ${quietRank("due")}`, ...jobIds)),
    ...(await query<FoundAhead>(
      `${ofJobs} AND "sortAt" > ? AND ("dueAt" > ? OR "activeAt" > ?)`,
      ...[...jobIds, new Date(now.getTime() - HOUR), now, horizon(now)],
    )),
  ];
  return [...new Map(found.map((row) => [row.id, row])).values()].sort((a, b) => Number(a.sortAt) - Number(b.sortAt));
}

/** Each period by itself, because a run that moves changes another period. The jobs must be locked. */
export async function pullBackRunsOf(tx: Tx, jobs: Job[], found: FoundAhead[], step: Step, now: Date): Promise<void> {
  for (const { id } of found) {
    // A span has no run, and has to stay whole under the ID that was found.
    for (const period of (await loadRows(jobs, [id])).filter(({ row }) => !row.span)) {
      await pullBackRuns(tx, period, step, now);
      await settle(tx, [period], now);
    }
  }
}

/** Judges at `now` what was judged at a later time. The jobs must be locked. */
export async function pullBackPeriods(tx: Tx, jobs: Job[], found: FoundAhead[], now: Date): Promise<void> {
  const ids = found.map(({ id }) => id);
  const periods = (await loadRows(jobs, ids)).flatMap((period) => withoutTimesAhead(period, now));
  for (const period of periods) {
    withdrawStart(period, now);
    pullBackOrder(period, now);
    if (period.row.ownedAt && period.row.ownedAt > horizon(now)) changeRow(period, { ownedAt: now });
  }
  await settle(tx, periods, now);
}
