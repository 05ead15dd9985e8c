import type { Job } from "@/lib/core/jobs/job";
import { SYSTEM } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import type { Prisma, Tx } from "@/lib/platform/database/driver";
import { insertRows, saveRows } from "@/lib/platform/database/sql";
import { isReopened } from "@/lib/rules/decision/acts";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { addClosure } from "./add-act";
import { FIRST_QUIET_RANK } from "./cache-columns";
import { feedKeyedEffects, hasKeyedEffects } from "./effect-items";
import { periodListeners, type PeriodListener } from "./listeners";
import { lastSuccess, withFacts } from "./load-periods";
import { nothingUnsaved, type Period } from "./period";
import { rejudge } from "./rejudge";

/** The rank is what the index finds them by. */
export const HARMLESS_STOP = { rank: { lt: FIRST_QUIET_RANK }, harmless: true } satisfies Prisma.PeriodWhereInput;

/** Whether it ran before a restore or not, a later run covers it. */
const FORGOTTEN_SLOT = { state: "unknown", reason: "restored", runs: { none: {} }, orders: { none: {} } };

async function save(tx: Tx, periods: Period[], listeners: PeriodListener[]): Promise<void> {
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
  for (const listener of listeners) await listener.stored?.(changed);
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

/** Closes the earlier stops that the job's last success covers, and gives them to be stored. */
async function closeCovered(tx: Tx, job: Job, now: Date): Promise<Period[]> {
  if (job.definition.catchUp !== "latest") return [];
  const success = await lastSuccess(tx, job);
  if (!success) return [];
  const rows = await tx.period.findMany({
    where: { jobId: job.id, sortAt: { lt: success.sortAt }, OR: [HARMLESS_STOP, FORGOTTEN_SLOT] },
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
  return covered;
}

/** Judges the periods again and stores all that changed. Their jobs must be locked. */
export async function settle(tx: Tx, periods: Period[], now: Date, alsoCoverIn: Job[] = []): Promise<void> {
  const listeners = periodListeners(tx, now);
  async function judge(some: Period[]): Promise<void> {
    for (const period of some.filter(hasKeyedEffects)) await feedKeyedEffects(tx, period, now);
    const judged = some.map((period): [Period, PeriodJudgement] => [period, rejudge(period, now)]);
    for (const listener of listeners) await listener.judged?.(judged);
  }
  async function store(more: Period[]): Promise<void> {
    if (more.length === 0) return;
    await judge(more);
    await save(tx, more, listeners);
  }

  await judge(periods);
  const ended = periods.filter(({ row, unsaved }) => unsaved.row && (row.state === "ok" || row.harmless));
  await save(tx, periods, listeners);
  for (const job of new Set([...ended.map(({ job }) => job), ...alsoCoverIn]))
    await store(await closeCovered(tx, job, now));
  // Last, so that a stop which a later success has covered already pages nobody.
  for (const listener of listeners) await listener.settled?.(periods, store);
}

/** Where each run covers what was missed, a success closes the earlier stops that are harmless. */
export function supersede(tx: Tx, job: Job, now: Date): Promise<void> {
  return settle(tx, [], now, [job]);
}
