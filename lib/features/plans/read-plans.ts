import { z } from "zod";
import { groupBy, mustGet } from "@/lib/base/collections";
import { identifier } from "@/lib/base/fields";
import { jobView, type Job } from "@/lib/core/jobs/job";
import { orderView } from "@/lib/core/periods/orders";
import { verdictOf } from "@/lib/core/periods/period";
import { findPeriodRows } from "@/lib/core/periods/spans";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Plan as PlanRow, Prisma } from "@/lib/platform/database/driver";
import { pageOf, readCursor, type paging } from "@/lib/platform/database/paging";
import { findRows, query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Page } from "@/lib/protocol/periods";
import { STEP_STATUSES, type PlanPage, type PlanSummary, type PlanView, type StepView } from "@/lib/protocol/plans";
import { ANSWERS_LAST_MS, LIVE_PLAN, OPEN_STEP, findPlan, jobsOfPlan, planFromRow, type Plan } from "./plan";

const MOST_LIVE_SHOWN = 50;
const MOST_OF_A_JOB = 5;

function summaryOf(plan: Plan, countOf: (status: string) => number): PlanSummary {
  const { id, status, request, reason, stop } = plan;
  return {
    id,
    status,
    ...request,
    reason,
    by: { id: plan.byId, name: plan.byName },
    createdAt: plan.createdAt.toISOString(),
    endedAt: plan.endedAt?.toISOString() ?? null,
    stop,
    counts: Object.fromEntries(STEP_STATUSES.map((each) => [each, countOf(each)])) as PlanSummary["counts"],
  };
}

async function summariesOf(rows: PlanRow[]): Promise<PlanSummary[]> {
  const found: PlanSummary[] = [];
  for (const row of rows) {
    const counts = await read().planStep.groupBy({ by: ["status"], where: { planId: row.id }, _count: true });
    found.push(summaryOf(planFromRow(row), (status) => counts.find((each) => each.status === status)?._count ?? 0));
  }
  return found;
}

/** Newest first. */
async function summaries(where: Prisma.PlanWhereInput, take: number): Promise<PlanSummary[]> {
  return summariesOf(await read().plan.findMany({ where, orderBy: { id: "desc" }, take }));
}

export async function listPlans(actor: Actor, { cursor, limit }: z.infer<typeof paging>): Promise<Page<PlanSummary>> {
  requireRole(actor, "viewer");
  return pageOf(await summaries({ id: { lt: readCursor(identifier, cursor) } }, limit + 1), limit, ({ id }) => id);
}

/** Newest first. */
export async function livePlans(): Promise<PlanSummary[]> {
  const rows = await findRows("Plan", "status", LIVE_PLAN.status.in);
  return summariesOf(rows.sort((a, b) => (a.id < b.id ? 1 : -1)).slice(0, MOST_LIVE_SHOWN));
}

export async function plansOfJob({ id }: Job): Promise<PlanSummary[]> {
  const latest = await query<{ planId: string }>(
    `SELECT DISTINCT "planId" FROM "PlanStep" WHERE "jobId" = ? ORDER BY "planId" DESC LIMIT ${MOST_OF_A_JOB}`,
    id,
  );
  return latest.length > 0 ? summaries({ id: { in: latest.map(({ planId }) => planId) } }, MOST_OF_A_JOB) : [];
}

/** The plan, running or stopped, that has yet to finish the period. */
export async function planOfPeriod(periodId: string): Promise<string | null> {
  const step = await read().planStep.findFirst({ where: { periodId, ...OPEN_STEP, plan: LIVE_PLAN } });
  return step?.planId ?? null;
}

export async function readPlan(actor: Actor, id: string): Promise<PlanView> {
  requireRole(actor, "viewer");
  const plan = await findPlan(id);
  const jobs = await jobsOfPlan(id);
  const steps = (await findRows("PlanStep", "planId", [id])).sort((a, b) => a.position - b.position);
  const byId = <Row extends { id: string }>(rows: Row[]): Map<string, Row> => new Map(rows.map((row) => [row.id, row]));
  const periods = byId(await findPeriodRows(steps.map(({ periodId }) => periodId)));
  const shown = steps.filter(({ status }) => status === "running" || status === "failed");
  const orders = byId(
    await findRows(
      "Order",
      "id",
      shown.flatMap(({ orderId }) => orderId ?? []),
    ),
  );
  const byStatus = groupBy(steps, ({ status }) => status);
  const { confirmation } = plan;
  return {
    ...summaryOf(plan, (status) => byStatus.get(status)?.length ?? 0),
    steps: steps.map(({ jobId, period, periodId, action, why, status, waitsFor, orderId }) => {
      const key = { job: mustGet(jobs, jobId).name, period };
      const [row, order] = [periods.get(periodId), orders.get(orderId ?? "")];
      const now = { verdict: row ? verdictOf(row) : null, order: order ? orderView(key, order) : null };
      return { ...key, action, why, status, waitsFor, ...now } as StepView;
    }),
    confirmation: confirmation && {
      by: { id: confirmation.by.id, name: confirmation.by.name },
      at: confirmation.at,
      lapsesAt: new Date(Date.parse(confirmation.at) + ANSWERS_LAST_MS).toISOString(),
      items: confirmation.items,
    },
  };
}

export async function readPlanPage(actor: Actor, id: string, now: Date): Promise<PlanPage> {
  const plan = await readPlan(actor, id);
  return { plan, jobs: [...(await jobsOfPlan(id)).values()].map((job) => jobView(job, actor, now)) };
}
