import { isDayOff, isKnownToBeDue, wasPausedAt, type Job } from "@/lib/core/jobs/job";
import type { AuditEntry } from "@/lib/platform/audit/audit";
import type { Order, Period as PeriodRecord } from "@/lib/platform/database/driver";
import { isSent } from "@/lib/protocol/orders";
import type { RunFold } from "@/lib/rules/decision/fold";
import type { ItemTally } from "@/lib/rules/decision/items";
import { RULES_VERSION } from "@/lib/rules/decision/judge-period";
import { orderedStages } from "@/lib/rules/decision/orders";
import { isSafeToRunAgain, type Stage } from "@/lib/rules/decision/stages";
import type { Act, JobRules, NeededPeriod, OrderFacts, PeriodFacts, Verdict } from "@/lib/rules/decision/types";
import { slotOfPeriod } from "@/lib/rules/schedule/periods";
import { isCron } from "@/lib/rules/schedule/types";
import type { RestingRuns } from "./crowd";
import { pinsOf, withStages } from "./period-stages";
import type { StoredRun } from "./stored-runs";

/** A period with all its facts, in memory. A verb changes it, and `settle` judges it again and stores what changed. */
export interface Period {
  job: Job;
  row: PeriodRecord;
  runs: StoredRun[];
  /** Set where `loadInBrief` has left most of its runs out. */
  resting?: RestingRuns;
  /** Oldest first. */
  orders: Order[];
  acts: Act[];
  unsaved: {
    row: boolean;
    runs: Set<StoredRun>;
    orders: Set<Order>;
    acts: Act[];
    audit: AuditEntry[];
    /** The IDs of the periods that it has come to need. */
    needs: string[];
    /** How its owner has changed, for its alert. */
    owner?: "taken" | "assigned" | "released";
    /** The `sortAt` that it is stored under, where that has changed. */
    movedFrom?: Date;
    /** The span that it is still stored as a part of. */
    partOf?: PeriodRecord;
  };
}

/** What a period's row keeps of its items. */
export interface ItemSummary {
  tallies: ItemTally[];
  /** The highest position. */
  count: number;
  /** How many of each run's changes have been taken. */
  received: [runId: string, changes: number][];
  /** A digest of the keyed effects that have been fed in. */
  effects: string | null;
}

export function itemSummaryOf({ items }: PeriodRecord): ItemSummary | null {
  return items ? (JSON.parse(items) as ItemSummary) : null;
}

export function upstreamOf({ upstream }: PeriodRecord): NeededPeriod[] | undefined {
  return upstream ? (JSON.parse(upstream) as NeededPeriod[]) : undefined;
}

export function verdictOf({ state, reason }: Pick<PeriodRecord, "state" | "reason">): Verdict {
  return { state, reason } as Verdict;
}

export function periodId(job: Pick<Job, "id">, name: string): string {
  return `${job.id}/${name}`;
}

export const nameIn = (id: string): string => id.slice(id.indexOf("/") + 1);

export function nothingUnsaved(): Period["unsaved"] {
  return { row: false, runs: new Set(), orders: new Set(), acts: [], audit: [], needs: [] };
}

export function slotOf({ definition: { schedule, period } }: Job, name: string): number | null {
  return isCron(schedule) ? slotOfPeriod(schedule, period, name) : null;
}

/** Its cached columns are placeholders until it is settled. */
export function newPeriod(job: Job, name: string, now: Date, slot = slotOf(job, name)): Period {
  const slotAt = slot === null ? null : new Date(slot);
  const row: PeriodRecord = {
    id: periodId(job, name),
    jobId: job.id,
    name,
    slotAt,
    dueAt: slot !== null && isKnownToBeDue(job, slot) ? slotAt : null,
    spanDay: null,
    spanCount: null,
    span: null,
    frozenStages: null,
    pinnedStages: null,
    edition: job.edition,
    handled: false,
    owner: null,
    ownerId: null,
    ownedAt: null,
    history: false,
    alertId: null,
    alertPhase: null,
    pageAt: null,
    probeRound: 0,
    outputRound: null,
    items: null,
    upstream: null,
    planId: null,
    requested: false,
    version: 0,
    substance: "",
    state: "",
    reason: "",
    rank: 0,
    since: now,
    sortAt: now,
    activeAt: null,
    saved: false,
    mayHaveWritten: false,
    harmless: false,
    holds: null,
    coverable: null,
    idle: false,
    rulesVersion: RULES_VERSION,
    summary: "",
    figures: "",
    crowd: null,
    nextLookAt: null,
  };
  return { job, row, runs: [], orders: [], acts: [], unsaved: { ...nothingUnsaved(), row: true } };
}

export function changeRow(period: Period, change: Partial<PeriodRecord>): void {
  for (const column of Object.keys(change) as (keyof PeriodRecord)[]) {
    const [before, after] = [period.row[column], change[column]];
    if (before === after || before?.valueOf() === after?.valueOf()) continue;
    if (change.sortAt && +change.sortAt !== +period.row.sortAt) period.unsaved.movedFrom ??= period.row.sortAt;
    Object.assign(period.row, change);
    period.unsaved.row = true;
    return;
  }
}

export function addAuditEntry(period: Period, entry: Omit<AuditEntry, "job" | "period">): void {
  period.unsaved.audit.push({ ...entry, job: period.job.name, period: period.row.name });
}

/** A settled period that has news is judged by the job's present marks and kinds again. Its runs keep their stages. */
export function unfreezeStages(period: Period): void {
  if (period.row.frozenStages) changeRow(period, { frozenStages: null, pinnedStages: pinsOf(factsOf(period), false) });
}

function rulesWith({ job, row }: Period, stages: Stage[]): JobRules {
  const { definition, ranges } = job;
  const rules = stages === definition.stages && ranges.length === 0 ? definition : { ...definition, stages, ranges };
  const { sourceId, sourceSyncedAt, sourceStaleAt } = job;
  // Removing a source does not show that nothing ran in the time for which it was not read.
  if (!sourceStaleAt || (!sourceId && row.sortAt > sourceStaleAt)) return rules;
  return { ...rules, sourceTimes: { syncedAt: sourceSyncedAt?.getTime() ?? null, staleAt: sourceStaleAt.getTime() } };
}

export function wasSent(order: Order): boolean {
  return isSent(order.via) && order.claimedAt !== null;
}

export function orderFacts(order: Order): OrderFacts {
  const stages = JSON.parse(order.stages) as Stage[];
  const inherits = JSON.parse(order.inherits) as OrderFacts["inherits"];
  return {
    id: order.id,
    status: order.status as OrderFacts["status"],
    fromStage: order.fromStage,
    run: orderedStages(stages, order.fromStage, inherits),
    stages,
    version: order.version,
    pulse: order.pulse,
    issuedAt: order.issuedAt.getTime(),
    expiresAt: order.expiresAt.getTime(),
    claimedAt: order.claimedAt?.getTime() ?? null,
    sent: wasSent(order),
    runId: order.runId,
    inherits,
    replaces: JSON.parse(order.replaces) as OrderFacts["replaces"],
  };
}

export function factsOf(period: Period): PeriodFacts {
  const { job, row } = period;
  const dueAt = row.dueAt?.getTime() ?? null;
  const orders = period.orders.map(orderFacts);
  const { runs, stages } = withStages(period, orders);
  return {
    job: rulesWith(period, stages),
    period: row.name,
    version: row.version,
    dueAt,
    pausedAtSlot: dueAt !== null && wasPausedAt(job, dueAt),
    dayOff: isDayOff(job, row),
    runs,
    hasVoidRuns: runs.length < period.runs.length,
    orders,
    acts: period.acts,
    items: itemSummaryOf(row)?.tallies,
    upstream: upstreamOf(row),
    planned: row.planId !== null,
    requested: row.requested,
  };
}

/** The names of the variables whose values differ in the job's latest start. */
export function changedVariables({ job, runs }: Period): string[] {
  return [...new Set(job.hosts.flatMap((host) => runs.flatMap(({ runId }) => host.changedVariables[runId] ?? [])))];
}

/** A stop that `alertAfter` keeps out of the job's alert, so that no reminder and no recovery can tell of it either. */
export function waitsForMoreStops({ job: { definition }, row }: Pick<Period, "job" | "row">): boolean {
  return definition.alertAfter > 1 && row.harmless && row.alertPhase === null && isSafeToRunAgain(definition);
}

/** What is on record of a start that was refused, or told to wait. */
export function refusalOf({ runs }: Period, runId: string): RunFold["refusal"] {
  return runs.find((run) => run.runId === runId)?.fold.refusal;
}

export function rulesOf(period: Period): JobRules {
  return factsOf(period).job;
}
