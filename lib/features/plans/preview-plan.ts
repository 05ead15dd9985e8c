import { z } from "zod";
import { chunks, keyText, memoize, mustGet } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { jobName, optional, periodName } from "@/lib/base/fields";
import { PERIODS_PER_SLICE, pacer } from "@/lib/base/slices";
import { loadChains } from "@/lib/core/jobs/chains";
import type { Job } from "@/lib/core/jobs/job";
import { findJob } from "@/lib/core/jobs/load-jobs";
import { idOfPlace } from "@/lib/core/periods/downstream";
import { gateFactsOfAll, type StoredGateFacts } from "@/lib/core/periods/gate-facts";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { changedVariables, newPeriod, type Period } from "@/lib/core/periods/period";
import { readUpstream } from "@/lib/core/periods/upstream";
import { planError } from "@/lib/i18n/en/plan-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { PlanPreview, PlanRequest, PreviewStep } from "@/lib/protocol/plans";
import { planSteps, type Candidate } from "@/lib/rules/plans/plan-steps";
import { MOST_STEPS } from "@/lib/rules/plans/types";
import { previousSlot } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";
import { findPeriods, periodToRunNow } from "./find-periods";
import { LIVE_PLAN, OPEN_STEP, findPlan, statusName, type Plan } from "./plan";

export const previewQuery = z.object({
  job: jobName,
  from: optional(periodName),
  to: optional(periodName),
  downstream: optional(z.stringbool()),
  redo: optional(z.stringbool()),
});

export interface Draft {
  preview: PlanPreview;
  /** One for each step. Those that do not exist are only in memory. */
  periods: Period[];
}

/** By period ID, the other plan that has yet to finish it, and whether this one has. */
async function stepsSoFar(ids: string[], own?: Plan): Promise<{ others: Map<string, string>; done: Set<string> }> {
  const live = new Set((await read().plan.findMany({ where: LIVE_PLAN, select: { id: true } })).map(({ id }) => id));
  const steps = (live.size > 0 ? await findRows("PlanStep", "periodId", ids) : []).filter(({ planId }) =>
    live.has(planId),
  );
  const isOpen = (status: string): boolean => OPEN_STEP.status.in.some((open) => open === status);
  return {
    others: new Map(
      steps
        .filter(({ planId, status }) => planId !== own?.id && isOpen(status))
        .map((step) => [step.periodId, step.planId]),
    ),
    done: new Set(
      steps.filter(({ planId, status }) => planId === own?.id && status === "done").map((step) => step.periodId),
    ),
  };
}

/** It changes nothing. Under the job's lock, what it gives is what a plan may start from. `own` is one being continued. */
export async function draftPlan(request: PlanRequest, now: Date, own?: Plan): Promise<Draft> {
  const pace = pacer();
  const job = await findJob(request.job);
  const chains = await loadChains([job]);
  const places = await findPeriods(chains, job, request, now);
  await pace();
  const stored = await loadPeriods(
    chains.graph.jobs,
    places.flatMap(({ row }) => row?.id ?? []),
  );
  const periods = places.map(
    (place) => stored.get(idOfPlace(place)) ?? newPeriod(place.job, place.name, now, place.slot),
  );
  const toCome = new Set(places.filter(({ slot }) => slot === null).map(idOfPlace));
  const facts = new Map<Period, StoredGateFacts>();
  for (const some of chunks(periods, PERIODS_PER_SLICE)) {
    await pace();
    await readUpstream(chains, some, now, { toCome, all: request.redo });
    for (const [period, ofPeriod] of await gateFactsOfAll(some, now)) facts.set(period, ofPeriod);
  }
  const { others, done } = await stepsSoFar(places.map(idOfPlace), own);

  const latestSlot = memoize(MOST_STEPS, ({ definition: { schedule } }: Job) =>
    isCron(schedule) ? (previousSlot(schedule, now.getTime()) ?? 0) : 0,
  );
  const candidates = periods.map((period): Candidate => {
    const { id, slotAt, sortAt } = period.row;
    return {
      job: period.job.name,
      facts: mustGet(facts, period),
      exists: stored.has(id),
      slot: slotAt?.getTime() ?? null,
      chosen: period.job !== job ? "downstream" : request.from === request.to ? "only" : "range",
      isOvertaken: (slotAt ?? sortAt).getTime() < latestSlot(period.job),
      redo: !request.redo ? "none" : own?.confirmation ? "begun" : "all",
      isDone: done.has(id),
      inOtherPlan: others.has(id),
    };
  });
  const { steps, checklist } = await planSteps(candidates, now.getTime(), pace);
  const byKey = new Map(periods.map((period) => [keyText({ job: period.job.name, period: period.row.name }), period]));
  const inOrder = steps.map((step) => mustGet(byKey, keyText(step)));
  const toRun = inOrder.filter((_, at) => steps[at]?.action !== "skip");
  const understood = { ...request, job: job.name };
  // Findings are left out, or an agent's look would spoil each preview. One that speaks against a step changes that step.
  const behind = [
    understood,
    steps,
    checklist,
    toRun.map(({ row }) => row.version),
    [...new Set(toRun.map((period) => period.job))].map(({ definition }) => definition),
  ];
  return {
    periods: inOrder,
    preview: {
      ...understood,
      revision: digest(JSON.stringify(behind)).slice(0, 22),
      steps: steps.map((step): PreviewStep => {
        const period = mustGet(byKey, keyText(step));
        const findings = mustGet(facts, period).probes.flatMap((report) => report.findings);
        return { ...step, findings, planId: others.get(period.row.id) ?? null };
      }),
      checklist,
      downstreamJobs: chains.graph.downstreamOf(job).map(({ name }) => name),
      changedVariables: [...new Set(toRun.flatMap(changedVariables))],
    },
  };
}

export async function previewPlan(actor: Actor, query: z.infer<typeof previewQuery>, now: Date): Promise<PlanPreview> {
  requireRole(actor, "viewer");
  const { job, downstream = false, redo = false } = query;
  if (!query.from && (query.to || redo)) throw badInput(fieldError("from", planError("needsFirst")));
  const from = query.from ?? (await periodToRunNow(await findJob(job), now));
  return (await draftPlan({ job, from, to: query.to ?? from, downstream, redo }, now)).preview;
}

export function requireStoppedPlan({ status }: Plan): void {
  if (status !== "stopped") throw new Problem("conflict", planError("notStopped", { status: statusName(status) }));
}

export async function previewContinuation(actor: Actor, id: string, now: Date): Promise<PlanPreview> {
  requireRole(actor, "viewer");
  const plan = await findPlan(id);
  requireStoppedPlan(plan);
  return (await draftPlan(plan.request, now, plan)).preview;
}
