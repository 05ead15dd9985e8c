import type { KnownRun, NewsForHost } from "@/lib/protocol/leases";
import { periodOfStart, unscheduledPeriods } from "@/lib/rules/schedule/start-period";
import type { RunRecord } from "@/lib/runner/state/journal";
import { nextLookAt } from "../freshness";
import { judgePeriod, type PeriodJudgement } from "../judge-period";
import { runMarks } from "../judge-runs";
import { leaseLoss, leaseRefusal, stopForRefusal } from "../lease";
import type { RefusalCause, StartRefusal } from "../report";
import { isLive, isStopped, type OrderFacts, type PeriodFacts } from "../types";
import { SHAPES, type JobPlan } from "./histories/history";
import { DAY, FIRST_DAY, SCHEDULE, dateOf } from "./histories/play-days";
import { DAILY_REPORT, Ledger } from "./ledger";

export interface LeaseRequest {
  runId: string;
  host: number;
  hostTime: number;
  period?: string;
  /** Runs of that host of which no process is left. */
  deadRuns: string[];
}

export interface Lease extends NewsForHost {
  period: string;
  refusal: { cause: RefusalCause; period: string } | null;
  runs: KnownRun[];
  hasOtherHosts: boolean;
}

const HELD = { ok: "done", closed: "closed", resuming: "resuming" } as const;

/** One job's periods in memory. Every decision is the product's own rule; only the storing is stood in for. */
export class SimulatedServer {
  now = FIRST_DAY;
  isUp = true;
  overlap: JobPlan["overlap"] = "allow";
  readonly definition;
  periods = new Map<string, Ledger>();
  readonly declined = new Set<OrderFacts>();
  private nextSlot = FIRST_DAY;
  private readonly judgements = new Map<
    Ledger,
    { judgement: PeriodJudgement; stamp: string; from: number; until: number }
  >();
  private readonly hosts = new Set<number>();
  private backup = { periods: this.periods, nextSlot: this.nextSlot };

  constructor(private readonly plan: JobPlan) {
    const schedule = SHAPES[plan.shape].periods === "daily" ? SCHEDULE : null;
    this.definition = { schedule, period: { unit: "day", offset: 0 } as const };
  }

  /** The period as it stands now. It is made if it is not there. */
  period(name: string): Ledger {
    let ledger = this.periods.get(name);
    if (!ledger) {
      const caps = { ...DAILY_REPORT.caps, resumes: null };
      const slot = this.definition.schedule && name.length === 10 ? Date.parse(name) : null;
      ledger = new Ledger({ stages: this.plan.stages, caps }, { period: name, dueAt: slot });
      this.periods.set(name, ledger);
    }
    ledger.now = this.now;
    return ledger;
  }

  /** Judging is most of a history's cost, so a judgement is kept until its facts change or its next look comes. */
  judge(name: string): PeriodJudgement {
    const ledger = this.period(name);
    const { facts } = ledger;
    const kept = this.judgements.get(ledger);
    const isTimely = kept && kept.from <= this.now && this.now < kept.until;
    if (isTimely && kept.stamp === stampOf(facts)) return kept.judgement;

    if (facts.orders.some(isLive)) ledger.wait(0);
    const judgement = judgePeriod(facts, this.now);
    const until = nextLookAt(facts, judgement, this.now) ?? Infinity;
    this.judgements.set(ledger, { judgement, stamp: stampOf(facts), from: this.now, until });
    return judgement;
  }

  setClock(time: number): void {
    this.now = time;
    for (; this.definition.schedule && this.nextSlot <= time; this.nextSlot += DAY) this.period(dateOf(this.nextSlot));
    // As the watcher does: time alone can end an order.
    for (const [name, { facts }] of this.periods) if (facts.orders.some(isLive)) this.judge(name);
  }

  /** As the runner works it out by itself too. */
  periodOf({ period, hostTime, runId }: Pick<LeaseRequest, "period" | "hostTime" | "runId">): string {
    return period ?? periodOfStart(this.definition, { at: hostTime })?.period ?? runId;
  }

  takeLease(request: LeaseRequest): Lease {
    const { runId, host, hostTime } = request;
    const period = this.periodOf(request);
    this.hosts.add(host);
    this.endDeadRuns(request.deadRuns);
    const { facts } = this.period(period);
    const judgement = this.judge(period);
    const own = judgement.counted.find((run) => run.runId === runId);
    const isAskingAgain = own?.verdict.state === "running" && !leaseLoss(facts, judgement, runId);
    const cause = isAskingAgain ? null : leaseRefusal(facts, judgement);
    const refusal = cause ? { cause, period } : isAskingAgain ? null : this.heldByOtherPeriod(period);

    const key = { job: this.plan.name, period, runId };
    const by = request.period ? ("name" as const) : undefined;
    this.store(
      refusal
        ? { ...key, status: "refused", refusal: { ...refusal, by }, startedAt: new Date(hostTime).toISOString() }
        : { ...key, status: "running" },
    );
    const runs = knownRuns(judgement).filter((run) => run.runId !== runId);
    return { period, refusal, runs, hasOtherHosts: this.hosts.size > 1, ...this.newsForHost() };
  }

  private newsForHost(): NewsForHost {
    const heldPeriods: NewsForHost["heldPeriods"] = [];
    const settled: string[] = [];
    const open: string[] = [];
    for (const name of this.periods.keys()) {
      const { verdict, runs } = this.judge(name);
      const held = isStopped(verdict.state) ? "stopped" : HELD[verdict.state as keyof typeof HELD];
      if (held) heldPeriods.push([name, held]);
      (held === "done" || held === "closed" ? settled : open).push(...runs.map(({ runId }) => runId));
    }
    return { heldPeriods, settledRuns: settled.filter((runId) => !open.includes(runId)) };
  }

  heldByOtherPeriod(own: string): Lease["refusal"] {
    if (this.overlap === "allow") return null;
    const isLiveRun = (name: string) => this.judge(name).counted.some(({ verdict }) => verdict.state === "running");
    const period = [...this.periods.keys()].find((name) => name !== own && isLiveRun(name));
    return period ? { cause: "other_period_running", period } : null;
  }

  private endDeadRuns(runIds: string[]): void {
    if (runIds.length === 0) return;
    for (const period of this.periods.keys()) {
      for (const { runId, verdict, lastSeenAt } of this.judge(period).runs) {
        if (runIds.includes(runId) && verdict.state === "running")
          this.period(period).record({ status: "unknown", lastSeenAt: new Date(lastSeenAt + 1).toISOString() }, runId);
      }
    }
  }

  /** Stores the record, and gives whether its run still holds the period. */
  renew(record: RunRecord): boolean {
    this.store(record);
    return !leaseLoss(this.period(record.period).facts, this.judge(record.period), record.runId);
  }

  store(record: RunRecord): void {
    const { period, runId, orderId, refusal } = record;
    if (refusal) return this.fileRefusal(record, refusal);
    const ledger = this.period(period);
    const { facts } = ledger;
    const order = facts.orders.at(-1);
    // A restore may have forgotten that the order had started.
    const carriesItOut = order && order.id === orderId && order.runId === null && order.status === "unknown";
    if (carriesItOut && facts.version <= order.version + 1 && !facts.runs.some((run) => run.runId === runId))
      Object.assign(order, { status: "started", runId, replaces: runMarks(facts) });
    ledger.record(record, runId);
  }

  private fileRefusal(record: RunRecord, refusal: StartRefusal): void {
    const { runId } = record;
    const ledger = this.period(record.period);
    const { facts } = ledger;
    if (facts.runs.some((run) => run.runId === runId && run.fold.refusal)) return;
    const before = judgePeriod({ ...facts, runs: facts.runs.filter((run) => run.runId !== runId) }, this.now);
    const at = record.lastSeenAt ? Date.parse(record.lastSeenAt) : this.now;
    const hasAlert = isStopped(before.verdict.state) || before.verdict.state === "resuming";
    const place = stopForRefusal({ by: refusal.by, at, graceSeconds: facts.job.graceSeconds, hasAlert }, before);
    ledger.record({ ...record, refusal: { ...refusal, dropped: place === "own_period" } }, runId);
    this.judgements.delete(ledger);
    if (place !== "extra_period") return;

    const startedAt = record.startedAt ? Date.parse(record.startedAt) : at;
    const isFree = (name: string) => name !== record.period && !this.periods.get(name)?.facts.runs.length;
    const extra = [...unscheduledPeriods(this.definition, startedAt), runId].find(isFree) ?? `${runId}-refused`;
    this.period(extra).record({ ...record, refusal: { ...refusal, dropped: true } }, runId);
  }

  liveOrder(period: string): OrderFacts | undefined {
    return this.period(period).facts.orders.find(isLive);
  }

  // Each of these three is safe to ask again.

  claim(period: string): void {
    if (this.liveOrder(period)?.status === "issued") this.period(period).claim();
  }

  decline(period: string): void {
    const order = this.liveOrder(period);
    if (!order) return;
    this.declined.add(order);
    order.status = "cancelled";
    this.period(period).wait(0);
  }

  startOrder(period: string, runId: string): boolean {
    if (this.liveOrder(period)?.status === "claimed") this.period(period).start(runId);
    return this.liveOrder(period)?.runId === runId;
  }

  backUp(): void {
    const periods = new Map([...this.periods].map(([name, ledger]) => [name, copyOf(ledger)]));
    this.backup = { periods, nextSlot: this.nextSlot };
  }

  /** Anything may have happened since the backup to what was open in it, and to the slots that have passed since. */
  restore(): void {
    Object.assign(this, this.backup);
    this.setClock(this.now);
    for (const [name, ledger] of this.periods) {
      const { state } = judgePeriod(ledger.facts, ledger.now).verdict;
      if (state === "ok" || state === "closed") continue;
      const order = ledger.facts.orders.find(isLive);
      if (order) order.status = "unknown";
      this.period(name).act({ kind: "restore", backupAt: "" });
    }
  }
}

export function knownRuns({ runs }: PeriodJudgement): KnownRun[] {
  return runs.map(({ runId, status, orderId, usedWorkFolder }) => ({
    runId,
    status,
    isResume: orderId !== null,
    usedWorkFolder,
  }));
}

function stampOf({ runs, orders, acts, version }: PeriodFacts): string {
  const records = runs.reduce((sum, { fold }) => sum + fold.lastSequence, runs.length);
  return `${version} ${records} ${acts.findLastIndex(({ kind }) => kind !== "answer")} ${orders.length} ${orders.at(-1)?.status}`;
}

function copyOf(ledger: Ledger): Ledger {
  const { runs, orders, acts } = ledger.facts;
  const lists = {
    runs: runs.map((run) => ({ ...run })),
    orders: orders.map((order) => ({ ...order })),
    acts: [...acts],
  };
  return Object.assign(Object.create(Ledger.prototype), ledger, { facts: { ...ledger.facts, ...lists } });
}
