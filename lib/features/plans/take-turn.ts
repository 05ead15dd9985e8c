import { startsInLine } from "@/lib/core/leases/other-runs";
import { issueOrder } from "@/lib/core/orders/order-resume";
import { addAct } from "@/lib/core/periods/add-act";
import { ranked } from "@/lib/core/periods/by-rank";
import { FIRST_QUIET_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import type { LockedPeriod } from "@/lib/core/periods/change-period";
import { gateFactsOf } from "@/lib/core/periods/gate-facts";
import { changeRow, type Period } from "@/lib/core/periods/period";
import { approvalRequestOf, askForApproval } from "@/lib/features/handoffs/approvals";
import { hasRole } from "@/lib/platform/access/actor";
import { isRecent } from "@/lib/platform/database/clock-skew";
import type { Period as PeriodRecord, PlanStep, Tx } from "@/lib/platform/database/driver";
import type { Role } from "@/lib/protocol/access";
import type { PlanStop } from "@/lib/protocol/plans";
import { actsOf } from "@/lib/rules/decision/acts";
import { decide } from "@/lib/rules/decision/decide";
import { isStopped } from "@/lib/rules/decision/types";
import { needing, unfinishedUpstream } from "@/lib/rules/decision/upstream";
import { shareAnswers, type SharedAnswers } from "@/lib/rules/plans/shared-answers";
import type { StepWait } from "@/lib/rules/plans/types";
import { ANSWERS_LAST_MS, type Confirmation, type Plan } from "./plan";

export type Turn =
  | { is: "ordered"; orderId: string }
  | { is: "skipped" }
  | { is: "waiting"; waitsFor: StepWait }
  | ({ is: "stopped" } & Pick<PlanStop, "cause" | "blocker">);

/** Not the whole grace: a job whose scheduler is down is always within some slot's. */
const START_EXPECTED_MS = 30_000;

/** A job's periods run one at a time, and a scheduled start goes first. */
async function isJobBusy(tx: Tx, { row }: Period, now: Date): Promise<boolean> {
  const moving = ranked({ in: [quietRank("resuming"), quietRank("running"), quietRank("due")] });
  const ofJob = { jobId: row.jobId, id: { not: row.id } };
  const others = [
    ...(await tx.period.findMany({ where: { ...ofJob, ...moving } })),
    ...(await tx.period.findMany({ where: { ...ofJob, rank: { lt: FIRST_QUIET_RANK }, reason: "overdue" } })),
  ];
  const isAboutToStart = ({ dueAt }: PeriodRecord): boolean =>
    Math.abs(now.getTime() - (dueAt?.getTime() ?? 0)) < START_EXPECTED_MS;
  return (
    others.some((other) => other.state !== "due" || isAboutToStart(other)) || (await startsInLine(row.jobId)).length > 0
  );
}

/** The first admin's token belongs to no stored person. */
async function stillHasRole(tx: Tx, { by, items }: Confirmation): Promise<boolean> {
  const user = await tx.user.findUnique({ where: { id: by.id } });
  const needed = items.some((item) => item.startsWith("repeat:")) ? "lead" : "responder";
  return !user || (!user.removedAt && hasRole({ ...by, role: user.role as Role }, needed));
}

/** A Yes holds for the steps that it was asked about, and for no other. */
function wasAsked({ asks }: PlanStep, item: string): boolean {
  return (JSON.parse(asks) as string[]).includes(item);
}

function answersFor(
  { period, facts, decision }: LockedPeriod,
  plan: Plan,
  step: PlanStep,
  now: Date,
): SharedAnswers | null {
  if (step.why === "confirmed") return { asks: [], acts: [], decision };
  const shared = shareAnswers({ job: period.job.name, facts, isRedo: step.why === "redo" }, plan.reason, now.getTime());
  if (typeof shared === "string") return null;
  return shared.asks.every(({ item }) => wasAsked(step, item)) ? shared : null;
}

/** Judges a job's next step afresh, under its period's lock, and orders it if its gate opens. */
export async function takeTurn(locked: LockedPeriod, plan: Plan, step: PlanStep, now: Date): Promise<Turn> {
  const { tx, period, facts } = locked;
  const { state } = locked.decision.verdict;
  if (state === "running" || state === "resuming") return { is: "waiting", waitsFor: "other_run" };
  if (!isStopped(state)) {
    changeRow(period, { planId: null });
    return { is: "skipped" };
  }
  if (needing(facts, "stopped").length > 0) return { is: "stopped", cause: "blocked", blocker: "upstream_not_done" };
  if (unfinishedUpstream(facts).length > 0) return { is: "waiting", waitsFor: "upstream" };
  if (await isJobBusy(tx, period, now)) return { is: "waiting", waitsFor: "other_run" };

  const confirmation = plan.confirmation as Confirmation;
  const { by, latestEnv } = confirmation;
  const confirmedAt = new Date(confirmation.at);
  if (facts.version !== step.version) return { is: "stopped", cause: "new_facts" };
  if (!isRecent(confirmedAt, now, ANSWERS_LAST_MS)) return { is: "stopped", cause: "answers_lapsed" };
  if (!(await stillHasRole(tx, confirmation))) return { is: "stopped", cause: "confirmer_gone" };

  const answers = answersFor(locked, plan, step, now);
  if (!answers?.decision.gate.readyFrom) return { is: "stopped", cause: "new_question" };
  const blocker = answers.decision.gate.blockers.find(({ code }) => code !== "needs_approval");
  if (blocker) return { is: "stopped", cause: "blocked", blocker: blocker.code };

  const { declined } = (await approvalRequestOf(facts)) ?? {};
  // Whoever continues a plan after a lead's No asks anew, which one answer that is given again does.
  const asksAnew = declined && step.why !== "confirmed" && new Date(declined.at) < confirmedAt;
  if (declined && !asksAnew) return { is: "stopped", cause: "approval_declined" };
  const again = actsOf(facts.acts, "answer")
    .filter(({ item }) => asksAnew && item === "not_running")
    .slice(-1)
    .map(({ kind, item, answer, pulse }) => ({ kind, item, answer, pulse }));
  for (const act of [...answers.acts, ...again]) addAct(period, by, act, now, { planId: plan.id });
  await askForApproval(locked, now);

  // From the acts as they are stored, and not from what was supposed.
  const answered = await gateFactsOf(period, now);
  const decision = decide(answered, now.getTime());
  const { fromStage } = decision.gate;
  if (fromStage === null) return { is: "waiting", waitsFor: "approval" };
  // The plan has asked about later periods in advance, so one that is saved meanwhile need not call the order back.
  const newerSafe = wasAsked(step, "newer_safe");
  const expiresAt = step.why === "confirmed" ? undefined : new Date(confirmedAt.getTime() + ANSWERS_LAST_MS);
  const order = { fromStage, reason: plan.reason, latestEnv, newerSafe, expiresAt, planId: plan.id };
  return { is: "ordered", orderId: issueOrder({ ...locked, facts: answered, decision }, by, order, now) };
}
