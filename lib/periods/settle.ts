import { SYSTEM } from "@/lib/access/actor";
import { audit } from "@/lib/audit/audit";
import { announce } from "@/lib/changes";
import type { Prisma, Tx } from "@/lib/db/driver";
import { insertRows, saveRows } from "@/lib/db/sql";
import type { Job } from "@/lib/jobs/job";
import { addClosure } from "./add-act";
import { FIRST_QUIET_RANK } from "./cache-columns";
import { withFacts } from "./load-periods";
import { type Period, nothingUnsaved } from "./period";
import { rejudge } from "./rejudge";

/** Stops from which nothing can have been written. */
export const WROTE_NOTHING = {
  state: { in: ["not_started", "stopped_at_input"] },
  mayHaveWritten: false,
} satisfies Prisma.PeriodWhereInput;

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

/** Where each run covers what was missed, a success closes the earlier periods that wrote nothing. */
export async function supersede(tx: Tx, job: Job, now: Date): Promise<void> {
  if (job.definition.catchUp !== "latest") return;
  const success = await tx.period.findFirst({ where: { jobId: job.id, state: "ok" }, orderBy: { sortAt: "desc" } });
  if (!success) return;
  const rows = await tx.period.findMany({ where: { jobId: job.id, sortAt: { lt: success.sortAt }, ...WROTE_NOTHING } });
  const covered = await withFacts([job], rows);
  for (const period of covered) {
    addClosure(
      period,
      SYSTEM,
      { as: "superseded", reason: `Covered by the run for ${success.name}.`, reference: success.name },
      now,
    );
    rejudge(period, now);
  }
  await save(tx, covered);
}

/** Judges the periods again and stores all that changed. Their jobs must be locked. */
export async function settle(tx: Tx, periods: Period[], now: Date): Promise<void> {
  for (const period of periods) rejudge(period, now);
  const ended = periods.filter(
    ({ row, unsaved }) => unsaved.row && ["ok", ...WROTE_NOTHING.state.in].includes(row.state),
  );
  await save(tx, periods);
  for (const job of new Set(ended.map((period) => period.job))) await supersede(tx, job, now);
}
