import { keyText } from "@/lib/base/collections";
import { Problem } from "@/lib/base/errors";
import { setOwner } from "@/lib/core/periods/add-act";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { endOrder, liveOrder } from "@/lib/core/periods/orders";
import { changeRow, factsOf, wasSent, type Period } from "@/lib/core/periods/period";
import { settle } from "@/lib/core/periods/settle";
import { planError } from "@/lib/i18n/en/plan-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { saveRows } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { PlanStop } from "@/lib/protocol/plans";
import { unfinishedUpstream } from "@/lib/rules/decision/upstream";
import { OPEN_STEP, jobsOfPlan, lockPlan, savePlan, statusName, type Plan } from "./plan";

/** Gives the person the stops that come next. The others wait behind those. */
function handOver(periods: Period[], person: Actor, now: Date): void {
  const freed = new Set(periods.map(({ job, row }) => keyText({ job: job.name, period: row.name })));
  for (const period of periods) {
    const needed = unfinishedUpstream(factsOf(period));
    if (needed.some((each) => each.standing === "stopped" || freed.has(keyText(each)))) continue;
    if (!period.row.ownerId) setOwner(period, person, now);
    // It becomes a stop of its own only when the run before it ends, which is no news to them either.
    if (needed.length > 0) changeRow(period, { history: true });
  }
}

/**
 * Makes ordinary stops again of the periods that the plan has not reached. A person who ends it also calls back the
 * orders that have not started, and has those stops from then on, so that nobody is paged for their own click.
 */
async function releaseSteps(tx: Tx, plan: Plan, actor: Actor, now: Date): Promise<void> {
  const isPerson = actor.kind === "person";
  const isCancelled = plan.status === "cancelled";
  const status = isPerson ? OPEN_STEP.status : "waiting";
  const steps = await tx.planStep.findMany({ where: { planId: plan.id, status } });
  const periods = await loadPeriods(
    (await jobsOfPlan(plan.id)).values(),
    steps.map(({ periodId }) => periodId),
  );
  const freed: Period[] = [];
  const released = steps.filter((step) => {
    const period = periods.get(step.periodId);
    // A plan that waits for a lead has touched nothing.
    if (!period) return true;
    if (isCancelled) changeRow(period, { requested: false });
    const order = step.status === "running" ? liveOrder(period) : undefined;
    const isCalledBack = order?.id === step.orderId && order.status !== "started" && !wasSent(order);
    if (isCalledBack) endOrder(period, order, { actor, status: "cancelled", cause: "by_person" }, now);
    if (!isCalledBack && period.row.planId !== plan.id) return step.status === "waiting";

    changeRow(period, { planId: null });
    freed.push(period);
    return true;
  });
  if (isPerson) handOver(freed, actor, now);
  await settle(tx, [...periods.values()], now);
  const left = { status: isCancelled ? "cancelled" : "waiting", waitsFor: null, orderId: null };
  await saveRows(
    tx,
    "PlanStep",
    released.map((step) => ({ ...step, ...left })),
  );
}

/** The plan must be locked and running. Runs that have started go on. */
export async function haltPlan(
  tx: Tx,
  plan: Plan,
  { actor, reason, ...stop }: Omit<PlanStop, "at"> & { actor: Actor; reason?: string },
  now: Date,
): Promise<void> {
  Object.assign(plan, { status: "stopped", stop: { ...stop, at: now.toISOString() } } satisfies Partial<Plan>);
  await releaseSteps(tx, plan, actor, now);
  const detail = { cause: stop.cause, stepJob: stop.job, stepPeriod: stop.period, reason };
  await savePlan(tx, plan, { actor, action: "plan.stopped", detail }, now);
}

export async function stopPlan(actor: Actor, id: string, { reason }: { reason?: string }, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await write(async (tx) => {
    const plan = await lockPlan(tx, id);
    if (plan.status !== "running")
      throw new Problem("conflict", planError("notRunning", { status: statusName(plan.status) }));
    await haltPlan(tx, plan, { actor, reason, cause: "by_person", by: actor.name }, now);
  });
}

export async function cancelPlan(actor: Actor, id: string, { reason }: { reason?: string }, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await write(async (tx) => {
    const plan = await lockPlan(tx, id);
    if (plan.endedAt) throw new Problem("conflict", planError("ended", { status: statusName(plan.status) }));
    const cancelled: Plan = { ...plan, status: "cancelled", stop: null, endedAt: now };
    await releaseSteps(tx, cancelled, actor, now);
    await savePlan(tx, cancelled, { actor, action: "plan.cancelled", detail: { reason } }, now);
  });
}
