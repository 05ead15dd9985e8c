import { Problem } from "@/lib/base/errors";
import type { Statement } from "@/lib/base/statement";
import type { Job } from "@/lib/core/jobs/job";
import { jobsById, lockJobs } from "@/lib/core/jobs/load-jobs";
import { planError } from "@/lib/i18n/en/plan-errors";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import { read } from "@/lib/platform/database/database";
import type { Plan as PlanRow, Tx } from "@/lib/platform/database/driver";
import type { Actor, Person } from "@/lib/protocol/access";
import type { AuditAction } from "@/lib/protocol/audit";
import type { PlanRequest, PlanStatus, PlanStop, StepStatus } from "@/lib/protocol/plans";

export const LIVE_PLAN = { status: { in: ["running", "stopped"] satisfies PlanStatus[] } };
export const OPEN_STEP = { status: { in: ["waiting", "running", "failed"] satisfies StepStatus[] } };

export const ANSWERS_LAST_MS = 86_400_000;

/** Each step's answers and order are given in this person's name. */
export interface Confirmation {
  by: Person;
  at: string;
  items: string[];
  latestEnv: boolean;
}

export interface Plan extends Omit<PlanRow, "status" | "request" | "confirmation" | "stop"> {
  status: PlanStatus;
  request: PlanRequest;
  confirmation: Confirmation | null;
  stop: PlanStop | null;
}

export function planFromRow(row: PlanRow): Plan {
  return {
    ...row,
    status: row.status as PlanStatus,
    request: JSON.parse(row.request) as PlanRequest,
    confirmation: JSON.parse(row.confirmation ?? "null") as Plan["confirmation"],
    stop: JSON.parse(row.stop ?? "null") as Plan["stop"],
  };
}

export const statusName = (status: Plan["status"]): Statement => ({
  code: `chains.plan.status.${status}`,
  text: status,
});

export async function findPlan(id: string): Promise<Plan> {
  const row = await read().plan.findUnique({ where: { id } });
  if (!row) throw new Problem("not_found", planError("noPlan", { id }));
  return planFromRow(row);
}

/** By ID. */
export async function jobsOfPlan(planId: string): Promise<Map<number, Job>> {
  const groups = await read().planStep.groupBy({ by: ["jobId"], where: { planId } });
  return jobsById(groups.map(({ jobId }) => jobId));
}

/** All of a plan's jobs are of one chain, so the lock of any covers the plan, whichever server holds it. */
export async function lockPlan(tx: Tx, id: string): Promise<Plan> {
  await lockJobs(tx, [(await findPlan(id)).request.job]);
  return findPlan(id);
}

/** Stores the plan as it now is, with the audit entry for what has happened to it. */
export async function savePlan(
  tx: Tx,
  plan: Plan,
  { actor, action, detail }: { actor: Actor; action: AuditAction; detail?: object },
  now: Date,
): Promise<void> {
  const { id, request, confirmation, stop } = plan;
  const row: PlanRow = {
    ...plan,
    request: JSON.stringify(request),
    confirmation: confirmation && JSON.stringify(confirmation),
    stop: stop && JSON.stringify(stop),
  };
  await tx.plan.upsert({ where: { id }, create: row, update: row });
  const { job, ...asked } = request;
  const period = asked.from === asked.to ? asked.from : undefined;
  await audit(tx, { actor, action, at: now, job, period, detail: { planId: id, ...asked, ...detail } });
  for (const { name } of (await jobsOfPlan(id)).values()) announce("job", name);
}
