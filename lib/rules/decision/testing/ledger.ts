import { knownWrites } from "../acts";
import { answerValues } from "../blockers";
import { decide, startFrom } from "../decide";
import { EMPTY_FOLD, addToFold } from "../fold";
import { pulse, substance } from "../freshness";
import { judgeRuns, runMarks } from "../judge-runs";
import { inheritance, orderEnding } from "../orders";
import type { Report } from "../report";
import { DEFAULT_STAGES } from "../stages";
import {
  isLive,
  type ActDetail,
  type Answer,
  type ClosedAs,
  type GateFacts,
  type JobRules,
  type OrderFacts,
} from "../types";

export const NOW = Date.parse("2026-10-03T01:00:00Z");
export const ago = (seconds: number) => new Date(NOW - seconds * 1000).toISOString();

export const DAILY_REPORT: JobRules = {
  stages: DEFAULT_STAGES,
  graceSeconds: 300,
  silenceSeconds: 3600,
  maxDurationSeconds: 86_400,
  answerTtlSeconds: 7200,
  caps: { resumes: 3, durationSeconds: null, costUsd: null },
  needsApproval: false,
  checks: [],
};

/** One period's facts in memory, kept as the server keeps them, with a clock that the test moves. */
export class Ledger {
  now = NOW;
  readonly facts: GateFacts;
  private lastSubstance = "";
  private arrivals = 0;

  constructor(job: Partial<JobRules> = {}, facts: Partial<GateFacts> = {}) {
    this.facts = {
      job: { ...DAILY_REPORT, ...job },
      period: "2026-10-02",
      version: 0,
      dueAt: null,
      pausedAtSlot: false,
      runs: [],
      orders: [],
      acts: [],
      jobPaused: false,
      hasNotepad: false,
      laterPeriodSaved: false,
      handoffOpen: false,
      probes: [],
      ...facts,
    };
    this.settle();
  }

  private settle(): this {
    const runs = judgeRuns(this.facts, this.now);
    const current = substance(this.facts, runs);
    if (current !== this.lastSubstance) this.facts.version += 1;
    this.lastSubstance = current;
    const order = this.facts.orders.find(isLive);
    const ending = order && orderEnding(this.facts, runs, order, this.now);
    if (!ending) return this;
    order.status = ending.status;
    return this.settle();
  }

  get decision() {
    return decide(this.facts, this.now);
  }

  get verdict() {
    return Object.values(this.decision.verdict);
  }

  get items() {
    return this.decision.checklist.items.map(({ item }) => item);
  }

  wait(seconds: number) {
    this.now += seconds * 1000;
    return this.settle();
  }

  record(report: Report, runId = "a") {
    const run = this.facts.runs.find((each) => each.runId === runId) ?? { runId, fold: EMPTY_FOLD };
    if (run.fold === EMPTY_FOLD) this.facts.runs.push(run);
    run.fold = addToFold(run.fold, { report, receivedAt: this.now, sequence: ++this.arrivals });
    return this.settle();
  }

  act(detail: ActDetail, by = "on-call") {
    this.facts.acts.push({ ...detail, at: this.now, version: this.facts.version, by: { id: by, name: by } });
    return this.settle();
  }

  answer(answers: Record<string, Answer>, by?: string) {
    for (const [item, answer] of Object.entries(answers))
      this.act({ kind: "answer", item, answer, pulse: pulse(this.decision.runs) }, by);
    return this;
  }

  approve() {
    const { gate, checklist } = this.decision;
    return this.act(
      { kind: "approval", fromStage: gate.readyFrom!, run: gate.readyRun, answers: answerValues(checklist.items) },
      "lead",
    );
  }

  close(as: ClosedAs) {
    return this.act({
      kind: "closure",
      as,
      reason: "test",
      marks: runMarks(this.facts),
      writes: knownWrites(this.decision.runs),
    });
  }

  order(fromStage = this.decision.gate.fromStage!) {
    const { decision, facts, now } = this;
    const { run } = startFrom(decision.gate, fromStage) ?? {};
    if (!run) throw new Error(`The gate does not allow a resume from ${fromStage}.`);
    const order: OrderFacts = {
      id: `order-${facts.orders.length + 1}`,
      status: "issued",
      fromStage,
      run,
      stages: facts.job.stages,
      version: facts.version,
      pulse: pulse(decision.runs),
      issuedAt: now,
      expiresAt: now + facts.job.answerTtlSeconds * 1000,
      claimedAt: null,
      sent: false,
      runId: null,
      inherits: inheritance(facts.job.stages, decision, run),
      replaces: [],
    };
    facts.orders.push(order);
    return this;
  }

  claim() {
    Object.assign(this.facts.orders.at(-1)!, { status: "claimed", claimedAt: this.now });
    return this;
  }

  /** `first` is the run's first record. Unless given, it names the order, as a runner's does. */
  start(runId: string, first: Report = { status: "running", orderId: this.facts.orders.at(-1)!.id }) {
    Object.assign(this.facts.orders.at(-1)!, { status: "started", runId, replaces: runMarks(this.facts) });
    return this.record(first, runId);
  }
}

export const GOOD_FILE = { location: "reports/2026-10-02.csv", period: "2026-10-02", check: "passed" } as const;
export const failed = (report: Report = {}): Report => ({
  status: "failed",
  startedAt: ago(900),
  lastSeenAt: ago(600),
  ...report,
});
export const succeeded = (report: Report = {}): Report => failed({ status: "succeeded", ...report });
export const ALL_PROVED: Report = { lastStage: "notify", artifact: GOOD_FILE, external: "confirmed" };
export const TIMED_OUT = failed({
  lastStage: "save",
  input: { id: "sales.csv", rows: 12 },
  artifact: GOOD_FILE,
  external: "unknown",
});
export const UNSENT = { not_running: "yes", "done:save": "yes", "done:notify": "no", resend_allowed: "yes" } as const;
export const NOTHING_THERE = { ...UNSENT, "done:save": "no" } as const;
