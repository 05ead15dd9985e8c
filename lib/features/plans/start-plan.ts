import { v7 as uuid } from "uuid";
import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { identifier, jobName, label, optionalProse, periodName, prose } from "@/lib/base/fields";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { addAct } from "@/lib/core/periods/add-act";
import { changeRow, factsOf, type Period } from "@/lib/core/periods/period";
import { settle } from "@/lib/core/periods/settle";
import { planError } from "@/lib/i18n/en/plan-errors";
import { hasRole, requireRole } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { PlanStep, Tx } from "@/lib/platform/database/driver";
import { findRows, saveRows } from "@/lib/platform/database/sql";
import type { Actor, Person } from "@/lib/protocol/access";
import { stopInTheWay, type PlanPreview } from "@/lib/protocol/plans";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { redoActs } from "@/lib/rules/plans/plan-steps";
import { advancePlan } from "./advance-plan";
import { lockPlan, savePlan, type Plan } from "./plan";
import { draftPlan, requireStoppedPlan, type Draft } from "./preview-plan";

export const continueInput = z.object({
  revision: identifier,
  confirmed: z.array(label(1000)).max(5000).default([]),
  reason: optionalProse(),
  latestEnv: z.boolean().default(false),
});

export const planInput = continueInput.extend({
  job: jobName,
  from: periodName,
  to: periodName,
  downstream: z.boolean().default(false),
  redo: z.boolean().default(false),
  reason: prose(),
  /** Stores it for a lead to confirm, and begins nothing. */
  askLead: z.boolean().default(false),
});

type Confirming = z.infer<typeof continueInput>;

function requireAsSeen({ revision, steps }: PlanPreview, seen: string): void {
  const taken = steps.find(({ why }) => why === "in_other_plan");
  if (taken) {
    const message = planError("inOtherPlan", { job: taken.job, period: taken.period, plan: taken.planId ?? "" });
    throw new Problem("conflict", message);
  }
  if (revision !== seen) throw new Problem("out_of_date", planError("previewChanged"));
}

function requireConfirmed(person: Person, { steps, checklist }: PlanPreview, confirmed: string[]): void {
  const own = steps.find(({ action }) => action === "needs_checklist");
  if (own) throw new Problem("gate_closed", planError("needsChecklist", { job: own.job, period: own.period }));
  const missing = checklist.filter(({ item }) => !confirmed.includes(item)).map(({ item }) => item);
  if (missing.length > 0) throw new Problem("gate_closed", planError("notConfirmed", { items: missing.join(", ") }));
  if (checklist.some(({ kind }) => kind === "repeat") && !hasRole(person, "lead"))
    throw new Problem("forbidden", planError("needsLead"));
}

/** What the plan has done or is doing stays as it is. The rest is replaced by the draft. */
async function saveSteps(tx: Tx, planId: string, { preview, periods }: Draft): Promise<void> {
  const before = new Map((await findRows("PlanStep", "planId", [planId])).map((step) => [step.id, step]));
  const hasRun = ({ status }: PlanStep): boolean => status === "done" || status === "running";
  const steps = preview.steps.map(({ action, why, period, asks }, position): PlanStep => {
    const { id: periodId, jobId, version } = (periods[position] as Period).row;
    const id = `${planId}/${periodId}`;
    const kept = before.get(id);
    before.delete(id);
    if (kept && hasRun(kept)) return { ...kept, position };
    const status = action === "skip" ? "skipped" : "waiting";
    return {
      id,
      planId,
      position,
      jobId,
      period,
      periodId,
      action,
      why,
      status,
      version,
      asks: JSON.stringify(asks),
      waitsFor: null,
      orderId: null,
    };
  });
  const dropped = [...before.values()].filter((step) => !hasRun(step) && step.status !== "skipped");
  const left = dropped.map((step) => ({ ...step, status: "cancelled", waitsFor: null }));
  await saveRows(tx, "PlanStep", [...steps, ...left]);
}

/** From here on its periods are no longer green and alert nobody, and its first steps are ordered. */
async function begin(tx: Tx, plan: Plan, draft: Draft, person: Person, input: Confirming, now: Date): Promise<void> {
  const { preview } = draft;
  requireConfirmed(person, preview, input.confirmed);
  const toRun = draft.periods.filter((_, at) => preview.steps[at]?.action === "run");
  for (const period of draft.periods.filter((_, at) => preview.steps[at]?.why === "redo")) {
    const facts = factsOf(period);
    for (const act of redoActs(facts, judgePeriod(facts, now.getTime()), plan.reason))
      addAct(period, person, act, now, { planId: plan.id });
    // A person has brought this stop about, so it pages nobody even if the plan ends early.
    changeRow(period, { history: true });
  }
  for (const period of draft.periods.filter((_, at) => preview.steps[at]?.why === "new"))
    changeRow(period, { requested: true });
  for (const period of toRun) changeRow(period, { planId: plan.id });
  await settle(tx, toRun, now);

  const action = plan.confirmation ? "plan.continued" : "plan.started";
  const items = preview.checklist.map(({ item }) => item);
  const confirmation = { by: person, at: now.toISOString(), items, latestEnv: input.latestEnv };
  const detail = { steps: toRun.length, confirmed: items, reason: input.reason };
  await savePlan(tx, { ...plan, status: "running", confirmation, stop: null }, { actor: person, action, detail }, now);
  await saveSteps(tx, plan.id, draft);
  await advancePlan(plan.id, now);
}

export async function startPlan(actor: Actor, input: z.infer<typeof planInput>, now: Date): Promise<{ id: string }> {
  requireRole(actor, "responder");
  const { from, to, downstream, redo, reason } = input;
  return write(async (tx) => {
    const request = { job: (await lockJob(tx, input.job)).name, from, to, downstream, redo };
    const draft = await draftPlan(request, now);
    requireAsSeen(draft.preview, input.revision);
    const steps = draft.preview.steps.filter(({ action }) => action !== "skip").length;
    if (steps === 0) throw new Problem("gate_closed", planError("nothingToRun"));

    const plan: Plan = {
      id: uuid(),
      status: "stopped",
      request,
      reason,
      byId: actor.id,
      byName: actor.name,
      createdAt: now,
      confirmation: null,
      stop: { cause: "needs_lead", at: now.toISOString() },
      endedAt: null,
    };
    if (!input.askLead) await begin(tx, plan, draft, actor, input, now);
    else if (draft.preview.checklist.some(({ kind }) => kind === "repeat")) {
      await savePlan(tx, plan, { actor, action: "plan.requested", detail: { steps, reason } }, now);
      await saveSteps(tx, plan.id, draft);
    } else throw new Problem("conflict", planError("needsNoLead"));
    return { id: plan.id };
  });
}

export async function continuePlan(actor: Actor, id: string, input: Confirming, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await write(async (tx) => {
    const plan = await lockPlan(tx, id);
    requireStoppedPlan(plan);
    // A step that was running when it stopped may have just ended.
    await advancePlan(id, now);
    const draft = await draftPlan(plan.request, now, plan);
    requireAsSeen(draft.preview, input.revision);
    const needed = stopInTheWay(draft.preview);
    if (needed) {
      const message = planError("needsStopped", { job: needed.job, period: needed.period });
      throw new Problem("gate_closed", message);
    }
    await begin(tx, plan, draft, actor, input, now);
  });
}
