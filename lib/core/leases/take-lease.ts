import { z } from "zod";
import { mustGet } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { jobKey, periodName } from "@/lib/base/fields";
import { jobView, type Job } from "@/lib/core/jobs/job";
import { lockOrCreateJobs, findJob } from "@/lib/core/jobs/load-jobs";
import { NOTEPAD_HELD, isNotepadHeld } from "@/lib/core/notepad/notepad-hold";
import { gateFactsOf } from "@/lib/core/periods/gate-facts";
import { loadPeriods, loadPeriod } from "@/lib/core/periods/load-periods";
import { endOrder, liveOrder, markClaimed, orderView, overtakenBy } from "@/lib/core/periods/orders";
import { factsOf, newPeriod, periodId, type Period } from "@/lib/core/periods/period";
import { rejudge } from "@/lib/core/periods/rejudge";
import { settle } from "@/lib/core/periods/settle";
import { placeRecords } from "@/lib/core/records/place-records";
import { storeRecords } from "@/lib/core/records/store-records";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { Order, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { LeaseInput, LeaseAnswer, RenewalAnswer } from "@/lib/protocol/leases";
import { recordSchema } from "@/lib/protocol/record-schema";
import { judgePeriod, type PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { leaseLoss, leaseRefusal } from "@/lib/rules/decision/lease";
import type { RefusalCause } from "@/lib/rules/decision/report";
import { repeatedFromTop } from "@/lib/rules/decision/stages";
import { periodOfStart } from "@/lib/rules/schedule/start-period";
import { knownRuns, heldByOtherPeriod } from "./other-runs";
import { endDeadRuns, newsForHost, noteHost } from "./starting-host";

/** A start that gives no time of its own is dated by the server, whose clock may be a little behind its host's. */
const UNDATED_EARLY_SECONDS = 30;

const MESSAGES: Record<RefusalCause, (period: string) => string> = {
  running: (period) => `${period} is running already.`,
  done: (period) => `${period} is done already.`,
  closed: (period) => `${period} has been closed.`,
  resuming: (period) => `A resume of ${period} has been ordered.`,
  may_have_written: (period) => `An earlier run of ${period} may have written, so a person has to decide.`,
  stopped: (period) => `${period} has stopped, and a person may be working on it.`,
  other_period_running: (period) => `The job is still running for ${period}.`,
  earlier_effect_unknown: (period) =>
    `An operation for ${period} may or may not have happened, and the notepad depends on it.`,
  notepad_restored: () => NOTEPAD_HELD,
};

type Obstacle = { cause: RefusalCause; period: string } | null;

async function periodOf(tx: Tx, job: Job, input: LeaseInput, now: Date): Promise<Period> {
  const { runId, runner, startedAt } = input;
  const hostTime = runner?.hostTime ?? startedAt;
  const scheduled = (): string =>
    periodOfStart(job.definition, {
      at: hostTime ? Date.parse(hostTime) : now.getTime(),
      hostSchedule: runner?.schedule,
      earlySeconds: hostTime ? undefined : UNDATED_EARLY_SECONDS,
    })?.period ?? runId;
  const record = { job: job.name, runId, period: input.period, orderId: input.orderId };
  const [{ period: name } = { period: runId }] = await placeRecords(tx, [{ job, record, scheduled }], now);
  const [period = newPeriod(job, name, now)] = (await loadPeriods([job], [periodId(job, name)])).values();
  return period;
}

/** The order that waits for a person to start the job, if this start can begin where that order says. */
async function orderToCarryOut(
  tx: Tx,
  actor: Actor,
  period: Period,
  { orderId, runner }: LeaseInput,
  now: Date,
): Promise<Order | undefined> {
  const order = liveOrder(period);
  if (order?.status !== "issued" || !["manual", "by_hand"].includes(order.via)) return undefined;
  const view = orderView({ job: period.job.name, period: period.row.name }, order);
  if (orderId ? orderId !== order.id : !runner?.canSkip && repeatedFromTop(view)) return undefined;

  const cause = overtakenBy(order, await gateFactsOf(period, now), now);
  if (!cause) return order;
  endOrder(period, order, { actor, status: "cancelled", cause }, now);
  await settle(tx, [period], now);
  return undefined;
}

/** A start that did not get our answer asks again. */
function isAskingAgain(period: Period, judgement: PeriodJudgement, runId: string): boolean {
  const own = judgement.counted.find((run) => run.runId === runId);
  return own?.verdict.state === "running" && own.lastStage === null && !leaseLoss(factsOf(period), judgement, runId);
}

async function decideStart(
  tx: Tx,
  actor: Actor,
  period: Period,
  input: LeaseInput,
  now: Date,
): Promise<{ order?: Order; obstacle: Obstacle }> {
  const { runId, runner } = input;
  if (isAskingAgain(period, rejudge(period, now), runId))
    return { order: period.orders.find((order) => order.runId === runId), obstacle: null };
  const live = liveOrder(period);
  if (runner && live?.status === "claimed" && live.claimHash === digest(runner.claim))
    return { order: live, obstacle: null };

  const order = await orderToCarryOut(tx, actor, period, input, now);
  if (order) {
    const obstacle = await heldByOtherPeriod(period, "resume", now);
    return obstacle ? { obstacle } : { order, obstacle };
  }
  const cause = leaseRefusal(factsOf(period), rejudge(period, now));
  if (cause) return { obstacle: { cause, period: period.row.name } };
  // It would leave out stages that nobody has vouched for.
  if (input.orderId)
    throw new Problem("conflict", `The order ${input.orderId} does not wait for a start of this period.`);
  if (await isNotepadHeld(period.job)) return { obstacle: { cause: "notepad_restored", period: period.row.name } };
  return { obstacle: await heldByOtherPeriod(period, "scheduled", now) };
}

/** Decides and records under one lock, so that of any number of starts one finds the period free. */
export async function takeLease(actor: Actor, input: LeaseInput, now: Date): Promise<LeaseAnswer> {
  requireJobAccess(actor, input.job);
  const { runId, host, stages, startedAt, runner } = input;
  return write(async (tx) => {
    const job = mustGet((await lockOrCreateJobs(tx, [input.job], now)).jobs, jobKey(input.job));
    await noteHost(tx, job, input, now);
    await endDeadRuns(tx, actor, job, runner?.deadRuns ?? [], now);
    const period = await periodOf(tx, job, input, now);
    const { order, obstacle } = await decideStart(tx, actor, period, input, now);
    const runs = knownRuns(period, rejudge(period, now).runs).filter((run) => run.runId !== runId);

    const key = { job: job.name, period: period.row.name };
    const refusal = obstacle && { ...obstacle, message: MESSAGES[obstacle.cause](obstacle.period) };
    // The runner has its own checks to make before a resume, so it claims the order and starts it afterwards.
    const claims = order && runner;
    if (claims) {
      if (order.status === "issued") markClaimed(period, order, actor, { agent: host ?? "", claim: runner.claim }, now);
      await settle(tx, [period], now);
    } else {
      const by = runner?.atTerminal ? "terminal" : input.period ? "name" : undefined;
      const fields = obstacle
        ? ({
            status: "refused",
            reason: refusal?.message,
            refusal: { ...obstacle, by, emptiedOutputOf: runner?.emptiedOutputOf },
            startedAt: startedAt ?? runner?.hostTime,
          } as const)
        : ({ status: "running", orderId: order?.id, stages, startedAt } as const);
      await storeRecords(tx, [{ actor, records: [{ ...key, runId, host, ...fields }] }], now);
    }
    return {
      granted: !refusal && !claims,
      period: key.period,
      refusal,
      order: order ? orderView(key, order) : null,
      runs,
      job: jobView(job, actor, now),
      forHost:
        runner &&
        (await newsForHost(
          tx,
          job,
          runner.keptRuns.map(([id]) => id),
        )),
      now: new Date().toISOString(),
    };
  });
}

export const renewalInput = z.object({ record: recordSchema.extend({ period: periodName }) });

/** The record comes first, in the same transaction: it cancels any order that has not started, so a yes leaves no gap. */
export async function renewLease(
  actor: Actor,
  { record }: z.infer<typeof renewalInput>,
  now: Date,
): Promise<RenewalAnswer> {
  requireJobAccess(actor, record.job);
  return write(async (tx) => {
    await storeRecords(tx, [{ actor, records: [record] }], now);
    const facts = factsOf(await loadPeriod(await findJob(record.job), record.period));
    const cause = leaseLoss(facts, judgePeriod(facts, now.getTime()), record.runId);
    return { held: cause === null, cause, now: new Date().toISOString() };
  });
}
