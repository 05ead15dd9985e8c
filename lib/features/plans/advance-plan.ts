import { mustGet } from "@/lib/base/collections";
import type { Job } from "@/lib/core/jobs/job";
import { changePeriod } from "@/lib/core/periods/change-period";
import { verdictOf } from "@/lib/core/periods/period";
import { SYSTEM } from "@/lib/platform/access/actor";
import { announce } from "@/lib/platform/database/changes";
import { write } from "@/lib/platform/database/database";
import type { PlanStep, Tx } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
import type { PlanStop } from "@/lib/protocol/plans";
import { standingOf } from "@/lib/rules/decision/upstream";
import { jobsOfPlan, lockPlan, savePlan, type Plan } from "./plan";
import { haltPlan } from "./stop-plan";
import { takeTurn } from "./take-turn";

type Halt = Omit<PlanStop, "at">;

async function changeStep(tx: Tx, job: Job, { id }: PlanStep, data: Partial<PlanStep>): Promise<void> {
  await tx.planStep.update({ where: { id }, data: { waitsFor: null, ...data } });
  announce("job", job.name);
}

/** Notes how an ordered step has ended, if it has. A step has ended well only once its period is settled. */
async function followOrder(tx: Tx, job: Job, step: PlanStep): Promise<Halt | null> {
  const { period: row, runId } = await tx.order.findUniqueOrThrow({
    where: { id: step.orderId ?? "" },
    include: { period: true },
  });
  if (row.state === "resuming" || row.state === "running") return null;
  const verdict = verdictOf(row);
  const isSettled = standingOf(verdict) === "done" || verdict.reason === "skipped";
  const status = !isSettled ? "failed" : runId && verdict.state === "ok" ? "done" : "skipped";
  await changeStep(tx, job, step, { status, ...(status === "skipped" && { why: whySkipped(verdict.reason) }) });
  return isSettled
    ? null
    : { cause: runId ? "step_failed" : "not_started", job: job.name, period: step.period, verdict };
}

const whySkipped = (reason: string): string => (reason === "skipped" || reason === "superseded" ? "closed" : "done");

/** Steps that are done already are passed over, and the watcher's next pass goes on after these. */
const MOST_TURNS_AT_ONCE = 20;

/** Goes through the job's waiting steps until one is ordered, has to wait, or stops the plan. */
async function orderNext(tx: Tx, plan: Plan, job: Job, now: Date): Promise<Halt | null> {
  for (let turns = 0; turns < MOST_TURNS_AT_ONCE; turns++) {
    const where = { planId: plan.id, status: "waiting", jobId: job.id };
    const step = await tx.planStep.findFirst({ where, orderBy: { position: "asc" } });
    if (!step) return null;
    const key = { job: job.name, period: step.period };
    const { turn, verdict } = await changePeriod(key, now, async (locked) => ({
      turn: await takeTurn(locked, plan, step, now),
      verdict: locked.decision.verdict,
    }));
    if (turn.is === "stopped") return { ...key, cause: turn.cause, blocker: turn.blocker, verdict };
    if (turn.is === "ordered") await changeStep(tx, job, step, { status: "running", orderId: turn.orderId });
    else if (turn.is === "skipped")
      await changeStep(tx, job, step, { status: "skipped", why: whySkipped(verdict.reason) });
    else if (turn.waitsFor !== step.waitsFor) await changeStep(tx, job, step, { waitsFor: turn.waitsFor });
    if (turn.is !== "skipped") return null;
  }
  return null;
}

/** A step and its order are stored together under the plan's lock, so neither a crash nor a second server can order it twice. */
export function advancePlan(id: string, now: Date): Promise<void> {
  return write(async (tx) => {
    const plan = await lockPlan(tx, id);
    const jobs = await jobsOfPlan(id);
    const running = (): Promise<PlanStep[]> => tx.planStep.findMany({ where: { planId: id, status: "running" } });
    let halt: Halt | null = null;
    for (const step of await running()) halt = (await followOrder(tx, mustGet(jobs, step.jobId), step)) ?? halt;
    if (plan.status !== "running") return;

    const busy = new Set((await running()).map(({ jobId }) => jobId));
    for (const job of jobs.values()) if (!busy.has(job.id)) halt ??= await orderNext(tx, plan, job, now);
    if (halt) return haltPlan(tx, plan, { ...halt, actor: SYSTEM }, now);
    if (await tx.planStep.findFirst({ where: { planId: id, status: { in: ["waiting", "running"] } } })) return;
    await savePlan(tx, { ...plan, status: "done", endedAt: now }, { actor: SYSTEM, action: "plan.finished" }, now);
  });
}

/** Also those that have stopped or ended while a step's run went on. */
export async function advancePlans(now: Date): Promise<void> {
  const ids = await query<{ id: string }>(
    `SELECT "id" FROM "Plan" WHERE "status" = 'running' UNION SELECT "planId" FROM "PlanStep" WHERE "status" = 'running'`,
  );
  for (const { id } of ids) await advancePlan(id, now);
}
