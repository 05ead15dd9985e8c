import type { Job } from "@/lib/core/jobs/job";
import { advanceAlerts } from "@/lib/features/alerts/advance-alerts";
import { followPeriods, type Touched } from "@/lib/features/alerts/follow-periods";
import { stopsToAlert, waitsForMoreStops } from "@/lib/features/alerts/stops-in-a-row";
import { logStops } from "@/lib/features/shifts/shift-stops";
import { SYSTEM } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import type { Prisma, Tx } from "@/lib/platform/database/driver";
import { insertRows, saveRows } from "@/lib/platform/database/sql";
import { isReopened } from "@/lib/rules/decision/acts";
import { addClosure } from "./add-act";
import { FIRST_QUIET_RANK } from "./cache-columns";
import { lastSuccess, withFacts } from "./load-periods";
import { nothingUnsaved, type Period } from "./period";
import { rejudge } from "./rejudge";

/** The rank is what the index finds them by. */
export const HARMLESS = { rank: { lt: FIRST_QUIET_RANK }, harmless: true } satisfies Prisma.PeriodWhereInput;

/** Whether it ran before a restore or not, a later run covers it. */
const FORGOTTEN_SLOT = { state: "unknown", reason: "restored", runs: { none: {} }, orders: { none: {} } };

async function save(tx: Tx, periods: Period[]): Promise<void> {
  const changed = periods.filter(({ unsaved }) => unsaved.row).map(({ row }) => row);
  const runs = periods.flatMap(({ unsaved }) =>
    [...unsaved.runs].map((run) => ({ ...run, fold: JSON.stringify(run.fold) })),
  );
  const acts = periods.flatMap(({ row, unsaved }) =>
    unsaved.acts.map(({ at, version, by, ...detail }) => ({
      periodId: row.id,
      version,
      at: new Date(at),
      byId: by.id,
      byName: by.name,
      detail: JSON.stringify(detail),
    })),
  );
  await saveRows(tx, "Period", changed);
  await logStops(tx, changed);
  await saveRows(tx, "Run", runs);
  await insertRows(tx, "Act", acts);
  // One by one and oldest first: an order has to end before the index lets the next one in.
  for (const { orders, unsaved } of periods) {
    for (const order of orders) if (unsaved.orders.has(order)) await saveRows(tx, "Order", [order]);
  }
  for (const period of periods) {
    if (period.unsaved.audit.length > 0) await audit(tx, ...period.unsaved.audit);
    if (period.unsaved.row || period.unsaved.runs.size > 0) announce("job", period.job.name);
    if (period.unsaved.row && period.row.rank < FIRST_QUIET_RANK) announce("work");
    period.unsaved = nothingUnsaved();
  }
}

async function judge(tx: Tx, periods: Period[], touched: Touched, now: Date, inARow = false): Promise<void> {
  await followPeriods(
    tx,
    periods.map((period) => [period, rejudge(period, now)]),
    touched,
    now,
    inARow,
  );
}

async function closeCovered(tx: Tx, job: Job, touched: Touched, now: Date): Promise<void> {
  if (job.definition.catchUp !== "latest") return;
  const success = await lastSuccess(tx, job);
  if (!success) return;
  const rows = await tx.period.findMany({
    where: { jobId: job.id, sortAt: { lt: success.sortAt }, OR: [HARMLESS, FORGOTTEN_SLOT] },
  });
  // A period that a person reopened is theirs to close. The same success would close it again at once.
  const covered = (await withFacts([job], rows)).filter(({ acts }) => !isReopened(acts));
  for (const period of covered) {
    addClosure(
      period,
      SYSTEM,
      { as: "superseded", reason: `Covered by the run for ${success.name}.`, reference: success.name },
      now,
    );
  }
  await judge(tx, covered, touched, now);
  await save(tx, covered);
}

async function alertStopsInARow(tx: Tx, job: Job, touched: Touched, now: Date): Promise<void> {
  const stops = await withFacts([job], await stopsToAlert(tx, job, now));
  await judge(tx, stops, touched, now, true);
  await save(tx, stops);
}

/** Where each run covers what was missed, a success closes the earlier stops that are harmless. */
export async function supersede(tx: Tx, job: Job, now: Date): Promise<void> {
  const touched: Touched = new Map();
  await closeCovered(tx, job, touched, now);
  await advanceAlerts(tx, touched, now);
}

/** Judges the periods again and stores all that changed, with its alerts. Their jobs must be locked. */
export async function settle(tx: Tx, periods: Period[], now: Date): Promise<void> {
  const touched: Touched = new Map();
  await judge(tx, periods, touched, now);
  const ended = periods.filter(({ row, unsaved }) => unsaved.row && (row.state === "ok" || row.harmless));
  await save(tx, periods);
  for (const job of new Set(ended.map((period) => period.job))) await closeCovered(tx, job, touched, now);
  for (const job of new Set(periods.filter(waitsForMoreStops).map((period) => period.job)))
    await alertStopsInARow(tx, job, touched, now);
  // Last, so that a stop which a later success has covered already pages nobody.
  await advanceAlerts(tx, touched, now);
}
