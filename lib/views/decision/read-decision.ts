import type { PeriodKey } from "@/lib/base/fields";
import { pacer, sliceBySlice } from "@/lib/base/slices";
import { forReader } from "@/lib/core/jobs/job-data";
import { currentPeriod } from "@/lib/core/periods/change-period";
import { waitingJobs } from "@/lib/core/periods/downstream";
import { gateFactsOf, type StoredGateFacts } from "@/lib/core/periods/gate-facts";
import { orderView } from "@/lib/core/periods/orders";
import { changedVariables, type Period } from "@/lib/core/periods/period";
import { probeView } from "@/lib/core/periods/probe-reports";
import { skippedTogether } from "@/lib/core/periods/skipped-together";
import { spanView } from "@/lib/core/periods/spans";
import { findingsOf } from "@/lib/core/probes/assistant-findings";
import { attemptsOf } from "@/lib/core/sources/evidence";
import { approvalRequestOf } from "@/lib/features/handoffs/approvals";
import { handoffsOf } from "@/lib/features/handoffs/list-handoffs";
import { planOfPeriod } from "@/lib/features/plans/read-plans";
import { hasRole, requireReader } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import type { DecisionView, RunView } from "@/lib/protocol/periods";
import { actsOf, voidCause } from "@/lib/rules/decision/acts";
import { doubtsItem } from "@/lib/rules/decision/checklist";
import { decide, type Decision } from "@/lib/rules/decision/decide";
import { runToRerun } from "@/lib/rules/decision/judge-runs";
import { stagesByRun } from "@/lib/rules/decision/run-stages";
import { stageMarks } from "@/lib/rules/decision/stage-marks";
import type { Stage } from "@/lib/rules/decision/stages";
import { isStopped, type JobRules, type JudgedRun } from "@/lib/rules/decision/types";
import { itemQuestions, stageItemsView } from "./list-items";

const iso = (time: number): string => new Date(time).toISOString();

const RUNS_PER_SLICE = 500;

export interface Decided {
  period: Period;
  facts: StoredGateFacts;
  decision: Decision;
}

/** With thousands of runs each step is long enough to let others in after it. */
export async function currentDecision(key: PeriodKey, now: Date): Promise<Decided> {
  const pace = pacer();
  const period = await currentPeriod(key, now);
  await pace();
  const facts = await gateFactsOf(period, now);
  await pace();
  const decision = decide(facts, now.getTime());
  await pace();
  return { period, facts, decision };
}

/** Gives what views any of its runs. */
export function runViewer({ period, facts }: Decided): (run: JudgedRun) => RunView {
  const stagesOf = stagesByRun(facts);
  const inferred = new Set(period.runs.filter((run) => run.inferred).map(({ runId }) => runId));
  return (run) => runView(period, facts.job, stagesOf(run.runId), run, inferred.has(run.runId));
}

export async function decisionView(
  { period, facts, decision }: Decided,
  runViews: RunView[],
  now: Date,
): Promise<DecisionView> {
  const { verdict, runs, deciding, checklist, gate, caps, approval, closure, review } = decision;
  const removals = period.runs.flatMap(({ fold }) => fold.removed?.at ?? []);
  const rerun = period.job.sourceId && isStopped(verdict.state) ? runToRerun(facts, decision) : null;
  const attempt = rerun && (await attemptsOf(period.job.id, [rerun.runId])).attempts.get(rerun.runId);
  return {
    job: period.job.name,
    period: period.row.name,
    version: facts.version,
    ...verdict,
    dueAt: period.row.dueAt?.toISOString() ?? null,
    since: period.row.since.toISOString(),
    span: period.unsaved.partOf && spanView(period.unsaved.partOf),
    recordsRemovedAt: removals.length > 0 ? iso(Math.max(...removals)) : null,
    stages: stageMarks(facts.job.stages, deciding),
    partlyKept: attempt?.partlyKept ?? [],
    runs: runViews,
    decidingRunId: deciding && runs.includes(deciding) ? deciding.runId : null,
    items: decision.items.map(stageItemsView),
    upstream: (facts.upstream ?? []).map(({ job, period, standing }) => ({ job, period, standing })),
    waitingJobs:
      isStopped(verdict.state) || verdict.state === "resuming" ? await waitingJobs(period.job, [period.row], now) : [],
    planId: await planOfPeriod(period.row.id),
    checklist: checklist.items.map(({ given, lapsesAt, ...item }) => ({
      ...item,
      given: given && { ...given, at: iso(given.at) },
      lapsesAt: lapsesAt === null ? null : iso(lapsesAt),
    })),
    voidCause: voidCause(facts),
    breaches: decision.breaches,
    gate,
    system: facts.system,
    probes: probeView(period, facts.probes, now),
    findings: await findingsOf(period, decision, now),
    doneStages: checklist.doneStages,
    repeatStages: checklist.repeatStages,
    changedVariables: changedVariables(period),
    caps,
    approval: approval && { by: approval.by, at: iso(approval.at) },
    approvalRequest: await approvalRequestOf(facts),
    closure: closure && {
      as: closure.as,
      reason: closure.reason,
      reasonStatement: closure.reasonStatement,
      reference: closure.reference ?? null,
      by: closure.by,
      at: iso(closure.at),
      batchSize: Math.max(1, (await skippedTogether(closure)).length),
    },
    review: review && {
      kind: review.kind,
      text: review.kind === "dispute" ? review.reason : (review.note ?? null),
      statement: review.reasonStatement,
      by: review.by,
      at: iso(review.at),
    },
    orders: period.orders.map((order) => orderView({ job: period.job.name, period: period.row.name }, order)),
    handoffs: await handoffsOf({ period, facts, decision }),
    notes: actsOf(facts.acts, "note").map(({ text, by, at }) => ({ text, by, at: iso(at) })),
    now: now.toISOString(),
  };
}

/** With a checklist item for each item in doubt, in place of the one name that stands for them all. */
async function withItemQuestions({ period, decision }: Decided, view: DecisionView): Promise<DecisionView> {
  if (!isStopped(view.state) || !view.items.some(({ asked }) => asked > 0)) return view;
  const questions = await itemQuestions(period, decision.items);
  const waitingFor = view.gate.waitingFor.flatMap((name) => {
    const own = questions.filter(([stage, { answer }]) => doubtsItem(stage) === name && answer === null);
    return own.length > 0 ? own.map(([, { item }]) => item) : name;
  });
  const afterRuns = view.checklist.findIndex(({ item }) => item === "not_running") + 1;
  const checklist = view.checklist.toSpliced(afterRuns, 0, ...questions.map(([, question]) => question));
  return { ...view, checklist, gate: { ...view.gate, waitingFor } };
}

export async function readDecision(actor: Actor, key: PeriodKey, now: Date): Promise<DecisionView> {
  requireReader(actor, key.job);
  const decided = await currentDecision(key, now);
  const view = await decisionView(decided, [], now);
  const viewOf = runViewer(decided);
  const runs = await sliceBySlice(
    decided.decision.runs,
    (some) => Promise.resolve(forReader(actor, some.map(viewOf))),
    RUNS_PER_SLICE,
  );
  const rest = hasRole(actor, "responder") ? await withItemQuestions(decided, view) : forReader(actor, view);
  return { ...rest, runs: runs.flat() };
}

const HOUR_SECONDS = 3600;
const WIDEST_ZONE_GAP_HOURS = 26;
const SLACK_SECONDS = 120;

/** A resume is late by design, and says nothing about the host's zone. */
function timing(
  { row }: Period,
  { graceSeconds }: JobRules,
  run: JudgedRun,
): Pick<RunView, "lateSeconds" | "hoursOff"> {
  if (!row.slotAt || run.startedAt === null || run.orderId) return { lateSeconds: null, hoursOff: null };
  const off = (run.startedAt - row.slotAt.getTime()) / 1000;
  const hours = Math.round(off / HOUR_SECONDS);
  const wholeHours =
    hours !== 0 && Math.abs(hours) <= WIDEST_ZONE_GAP_HOURS && Math.abs(off - hours * HOUR_SECONDS) <= SLACK_SECONDS;
  return { lateSeconds: off > graceSeconds ? Math.round(off) : null, hoursOff: wholeHours ? hours : null };
}

function runView(period: Period, rules: JobRules, stages: Stage[], run: JudgedRun, periodInferred: boolean): RunView {
  // Not a spread, to which V8 adds fields slowly.
  const fields: Omit<JudgedRun, "beganAt" | "heardAt" | "startedAt" | "lastSeenAt"> = Object.assign({}, run, {
    beganAt: undefined,
    heardAt: undefined,
  });
  return Object.assign(fields, timing(period, rules, run), {
    startedAt: run.startedAt === null ? null : iso(run.startedAt),
    lastSeenAt: iso(run.lastSeenAt),
    stages: stageMarks(stages, run),
    periodInferred,
  });
}
