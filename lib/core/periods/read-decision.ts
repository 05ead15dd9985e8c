import type { PeriodKey } from "@/lib/base/fields";
import { forReader } from "@/lib/core/jobs/job-data";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { approvalRequestOf } from "@/lib/features/handoffs/approvals";
import { handoffsOf } from "@/lib/features/handoffs/list-handoffs";
import { requireRole, type Actor } from "@/lib/platform/access/actor";
import type { DecisionView } from "@/lib/protocol/periods";
import { actsOf, voidCause } from "@/lib/rules/decision/acts";
import { decide } from "@/lib/rules/decision/decide";
import { stagesOfRun } from "@/lib/rules/decision/run-stages";
import { stageMarks } from "@/lib/rules/decision/stage-marks";
import { changePeriod } from "./change-period";
import { isBehind } from "./expect-starts";
import { gateFactsOf } from "./gate-facts";
import { loadPeriod } from "./load-periods";
import { orderView } from "./orders";
import type { Period } from "./period";
import { probeView } from "./probe-reports";
import { runView } from "./run-view";
import { skippedTogether } from "./skipped-together";

const iso = (time: number): string => new Date(time).toISOString();

/** Where time has passed a deadline that the watcher has not reached yet, this does the watcher's work first. */
export async function currentPeriod({ job: name, period: periodName }: PeriodKey, now: Date): Promise<Period> {
  const job = await findJob(name);
  const period = isBehind(job, now) ? null : await loadPeriod(job, periodName);
  if (period && !(period.row.nextLookAt && period.row.nextLookAt <= now)) return period;
  return changePeriod({ job: name, period: periodName }, now, (locked) => locked.period);
}

function changedVariables({ job, runs }: Period): string[] {
  return [...new Set(job.hosts.flatMap((host) => runs.flatMap(({ runId }) => host.changedVariables[runId] ?? [])))];
}

export async function decisionView(period: Period, now: Date): Promise<DecisionView> {
  const facts = await gateFactsOf(period, now);
  const decision = decide(facts, now.getTime());
  const { verdict, runs, deciding, checklist, gate, caps, approval, closure, review } = decision;
  const removals = period.runs.flatMap(({ fold }) => fold.removed?.at ?? []);
  return {
    job: period.job.name,
    period: period.row.name,
    version: facts.version,
    ...verdict,
    dueAt: period.row.dueAt?.toISOString() ?? null,
    since: period.row.since.toISOString(),
    recordsRemovedAt: removals.length > 0 ? iso(Math.max(...removals)) : null,
    stages: stageMarks(facts.job.stages, deciding),
    runs: runs.map((run) => runView(period, { ...facts.job, stages: stagesOfRun(facts, run.runId) }, run)),
    decidingRunId: deciding && runs.includes(deciding) ? deciding.runId : null,
    checklist: checklist.items.map(({ given, lapsesAt, ...item }) => ({
      ...item,
      given: given && { ...given, at: iso(given.at) },
      lapsesAt: lapsesAt === null ? null : iso(lapsesAt),
    })),
    voidCause: voidCause(facts),
    gate,
    probes: probeView(period, facts.probes, now),
    doneStages: checklist.doneStages,
    repeatStages: checklist.repeatStages,
    changedVariables: changedVariables(period),
    caps,
    approval: approval && { by: approval.by, at: iso(approval.at) },
    approvalRequest: await approvalRequestOf(facts),
    closure: closure && {
      as: closure.as,
      reason: closure.reason,
      reference: closure.reference ?? null,
      by: closure.by,
      at: iso(closure.at),
      batchSize: Math.max(1, (await skippedTogether(closure)).length),
    },
    review: review && {
      kind: review.kind,
      text: review.kind === "dispute" ? review.reason : (review.note ?? null),
      by: review.by,
      at: iso(review.at),
    },
    orders: period.orders.map((order) => orderView({ job: period.job.name, period: period.row.name }, order)),
    handoffs: await handoffsOf({ period, facts, decision }),
    notes: actsOf(facts.acts, "note").map(({ text, by, at }) => ({ text, by, at: iso(at) })),
    now: now.toISOString(),
  };
}

export async function readDecision(actor: Actor, key: PeriodKey, now: Date): Promise<DecisionView> {
  requireRole(actor, "viewer");
  return forReader(actor, await decisionView(await currentPeriod(key, now), now));
}
