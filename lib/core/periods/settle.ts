import { chunks, groupBy } from "@/lib/base/collections";
import { lockChains } from "@/lib/core/jobs/chains";
import type { Job } from "@/lib/core/jobs/job";
import { unarchive } from "@/lib/core/jobs/unarchive";
import { SYSTEM } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import type { Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, insertRows, saveRows } from "@/lib/platform/database/sql";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { FIRST_QUIET_RANK, SETTLED_STATES } from "./cache-columns";
import { stopCoverer } from "./cover-stops";
import { feedKeyedEffects, hasKeyedEffects } from "./effect-items";
import { periodListeners, type PeriodListener } from "./listeners";
import { loadRows } from "./load-periods";
import { nothingUnsaved, type Period } from "./period";
import { rejudge } from "./rejudge";
import { idsOf } from "./spans";
import { withRestOfSpans } from "./split-spans";
import { saveRuns } from "./stored-runs";
import { dependantIds, readUpstream, saveNeeds } from "./upstream";

/** An archived job is on no list, so whatever needs to be seen brings it back: a run, or a period that is open. */
function bringsJobBack({ job, row, unsaved }: Period): boolean {
  if (!job.archivedAt) return false;
  const hasRun = !row.history && [...unsaved.runs].some(({ fold }) => (fold.seen?.heard ?? 0) > Number(job.archivedAt));
  return hasRun || !SETTLED_STATES.includes(row.state);
}

async function save(tx: Tx, periods: Period[], listeners: PeriodListener[]): Promise<void> {
  const changed = periods.filter(({ unsaved }) => unsaved.row).map(({ row }) => row);
  const runs = periods.flatMap(({ unsaved }) => [...unsaved.runs]);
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
  await saveRuns(tx, runs);
  await saveNeeds(tx, periods);
  await insertRows(tx, "Act", acts);
  // One by one and oldest first: an order has to end before the index lets the next one in.
  for (const { orders, unsaved } of periods) {
    for (const order of orders) if (unsaved.orders.has(order)) await saveRows(tx, "Order", [order]);
  }
  const entries = periods.flatMap(({ unsaved }) => unsaved.audit);
  for (const some of chunks(entries, IDS_AT_ONCE)) await audit(tx, ...some);
  for (const period of periods) {
    if (period.unsaved.row || period.unsaved.runs.size > 0) announce("job", period.job.name);
    if (period.unsaved.row && period.row.rank < FIRST_QUIET_RANK) announce("work");
    period.unsaved = nothingUnsaved();
  }
}

/** Judges the periods again, and then those that need them, and stores all that changed. Their jobs must be locked. */
export async function settle(tx: Tx, given: Period[], now: Date, alsoCoverIn: Job[] = []): Promise<void> {
  const periods = await withRestOfSpans(given, now);
  const listeners = periodListeners(tx, now);
  const cover = stopCoverer(tx, now);
  async function judge(some: Period[]): Promise<void> {
    for (const period of some.filter(hasKeyedEffects)) await feedKeyedEffects(tx, period, now);
    const judged = some.map((period): [Period, PeriodJudgement] => [period, rejudge(period, now)]);
    for (const job of new Set(some.filter(bringsJobBack).map(({ job }) => job))) await unarchive(tx, job, SYSTEM, now);
    for (const listener of listeners) await listener.judged?.(judged);
  }
  async function store(more: Period[]): Promise<void> {
    if (more.length === 0) return;
    await judge(more);
    await save(tx, more, listeners);
  }
  /** Gives those that have changed, with any that a success has covered. */
  async function storeAndCover(some: Period[], coverIn: Job[]): Promise<Period[]> {
    await judge(some);
    const changed = some.filter(({ unsaved }) => unsaved.row);
    await save(tx, some, listeners);
    const covered = await cover(changed, coverIn);
    await store(covered);
    return [...changed, ...covered];
  }

  const inChain = ({ chain }: Job): boolean => chain !== null;
  const chained = [...new Set([...periods.map(({ job }) => job), ...alsoCoverIn])].filter(inChain);
  const all = periods.filter(({ job }) => !inChain(job));
  await storeAndCover(
    all,
    alsoCoverIn.filter((job) => !inChain(job)),
  );
  if (chained.length > 0) {
    const chains = await lockChains(tx, chained);
    const { graph } = chains;
    const pending = new Map(periods.filter(({ job }) => inChain(job)).map((period) => [period.row.id, period]));
    // Upstream first, so that each period is judged once, and by what is stored of all that it needs.
    for (const [depth, jobs] of groupBy(graph.inOrder(), (job) => graph.depthOf(job))) {
      const wave = [...pending.values()].filter(({ job }) => jobs.some(({ id }) => id === job.id));
      await readUpstream(chains, wave, now);
      const changed = await storeAndCover(
        wave,
        alsoCoverIn.filter((job) => inChain(job) && graph.depthOf(job) === depth),
      );
      const reached = (await dependantIds(changed.flatMap(({ row }) => idsOf(row)))).filter((id) => !pending.has(id));
      for (const period of await loadRows(graph.jobs, reached))
        if (!period.job.archivedAt) pending.set(period.row.id, period);
      all.push(...wave);
    }
  }
  // Last, so that a stop which a later success has covered already pages nobody.
  for (const listener of listeners) await listener.settled?.(all, store);
}

/** Where each run covers what was missed, a success closes the earlier stops that are harmless. */
export function supersede(tx: Tx, job: Job, now: Date): Promise<void> {
  return settle(tx, [], now, [job]);
}
