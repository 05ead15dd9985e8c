import { z } from "zod";
import { mustGet } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { jobKey, periodName } from "@/lib/base/fields";
import { asReason } from "@/lib/base/statement";
import { jobView, type Job } from "@/lib/core/jobs/job";
import { lockOrCreateJobs, findJob, noteNameOnHost } from "@/lib/core/jobs/load-jobs";
import { isNotepadHeld } from "@/lib/core/notepad/notepad-hold";
import { gateFactsOf } from "@/lib/core/periods/gate-facts";
import { loadForRun } from "@/lib/core/periods/load-in-brief";
import { loadPeriod } from "@/lib/core/periods/load-periods";
import { endOrder, liveOrder, markClaimed, orderView, overtakenBy } from "@/lib/core/periods/orders";
import { factsOf, newPeriod, refusalOf, type Period } from "@/lib/core/periods/period";
import { rejudge } from "@/lib/core/periods/rejudge";
import { settle } from "@/lib/core/periods/settle";
import { refreshUpstream } from "@/lib/core/periods/upstream";
import { placeRecords } from "@/lib/core/records/place-records";
import { storeRecords } from "@/lib/core/records/store-records";
import { resumeError } from "@/lib/i18n/en/resume-errors";
import { startError } from "@/lib/i18n/en/start-errors";
import { requireJobAccess } from "@/lib/platform/access/actor";
import { write } from "@/lib/platform/database/database";
import type { Order, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { LeaseInput, LeaseAnswer, RenewalAnswer } from "@/lib/protocol/leases";
import { recordSchema } from "@/lib/protocol/record-schema";
import { judgePeriod, type PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { leaseLoss, leaseRefusal } from "@/lib/rules/decision/lease";
import { missesGraph } from "@/lib/rules/decision/orders";
import type { RefusalCause } from "@/lib/rules/decision/report";
import { repeatedFromTop } from "@/lib/rules/decision/stages";
import { upstreamRefusal } from "@/lib/rules/decision/upstream";
import { periodOfStart } from "@/lib/rules/schedule/start-period";
import { knownRuns, heldByOtherPeriod, startsInLine } from "./other-runs";
import { endDeadRuns, newsForHost, noteHost } from "./starting-host";

/** A start that gives no time of its own is dated by the server, whose clock may be a little behind its host's. */
const UNDATED_EARLY_SECONDS = 30;

/** `needed` names the period of another job that it is about. With `mayLift`, it is worth waiting for. */
type Obstacle = { cause: RefusalCause; period: string; needed?: string; mayLift?: boolean } | null;

const ASKS_OFTEN_FOR_MS = 60_000;

/** Undefined once the start has waited as long as it may. Its refusal on record says since when. */
function askAgainSeconds(period: Period, runId: string, now: Date): number | undefined {
  const refusal = refusalOf(period, runId);
  const waited = now.getTime() - (refusal?.at ?? now.getTime());
  if ((refusal && !refusal.value.why?.waits) || waited >= period.job.definition.waitSeconds * 1000) return undefined;
  return waited < ASKS_OFTEN_FOR_MS ? 1 : 5;
}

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
  const period = (await loadForRun(job, name, runId, now)) ?? newPeriod(job, name, now);
  await refreshUpstream(period, now);
  return period;
}

/** The order that waits for a person to start the job, if this start can begin where that order says. */
async function orderToCarryOut(
  tx: Tx,
  actor: Actor,
  period: Period,
  { orderId, runner, stages }: LeaseInput,
  now: Date,
): Promise<Order | undefined> {
  const order = liveOrder(period);
  if (order?.status !== "issued" || !["manual", "by_hand"].includes(order.via)) return undefined;
  const view = orderView({ job: period.job.name, period: period.row.name }, order);
  // A start of one stage has nothing that it could leave out.
  if (!runner && stages?.length === 1 && view.run.length < view.stages.length) return undefined;
  // A runner is told why when it starts the order.
  if (!runner && missesGraph(view, stages)) return undefined;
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

/** Our own holding back must not cost a start: one that meets a plan's step, or that has waited already, waits its turn. */
async function waitsForOwnJob(period: Period, { runId, runner }: LeaseInput, now: Date): Promise<Obstacle> {
  const { job, row } = period;
  const held = await heldByOtherPeriod(period, "scheduled", now);
  if (held && held.cause !== "other_period_running") return held;
  const canWait = askAgainSeconds(period, runId, now) !== undefined;
  if (job.definition.overlap === "allow") return held && runner?.canWait && canWait ? { ...held, mayLift: true } : null;

  const hasWaited = !!refusalOf(period, runId);
  if (held) return { ...held, mayLift: held.forPlan || hasWaited };
  const [first] = hasWaited && canWait ? await startsInLine(job.id) : [];
  return first && first.sortAt < row.sortAt
    ? { cause: "other_period_running", period: first.name, mayLift: true }
    : null;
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
  if (input.orderId) throw new Problem("conflict", resumeError("notWaiting", { id: input.orderId }));
  if (await isNotepadHeld(period.job)) return { obstacle: { cause: "notepad_restored", period: period.row.name } };
  const upstream = upstreamRefusal(factsOf(period));
  if (!upstream) return { obstacle: await waitsForOwnJob(period, input, now) };
  const { of, ...refusal } = upstream;
  return { obstacle: { ...refusal, period: period.row.name, needed: `${of.job} for ${of.period}` } };
}

/** Decides and records under one lock, so that of any number of starts one finds the period free. */
export async function takeLease(actor: Actor, input: LeaseInput, now: Date): Promise<LeaseAnswer> {
  requireJobAccess(actor, input.job);
  const { runId, host, stages, startedAt, runner } = input;
  return write(async (tx) => {
    const job = mustGet((await lockOrCreateJobs(tx, [input.job], now)).jobs, jobKey(input.job));
    await noteNameOnHost(tx, job, input.job);
    await noteHost(tx, job, input, now);
    await endDeadRuns(tx, actor, job, runner?.deadRuns ?? [], now);
    const period = await periodOf(tx, job, input, now);
    const { order, obstacle } = await decideStart(tx, actor, period, input, now);
    // A start that is refused needs to know of each run that has worked, but not of each earlier refusal.
    const isEnough = !period.resting || (obstacle && period.resting.totals.worked === 0);
    const listed = isEnough ? period : await loadPeriod(job, period.row.name);
    const runs = knownRuns(listed, rejudge(listed, now).runs).filter((run) => run.runId !== runId);

    const key = { job: job.key === jobKey(input.job) ? job.name : input.job, period: period.row.name };
    const why = obstacle && startError(obstacle.cause, { period: obstacle.period, needed: obstacle.needed ?? "" });
    const refusal = obstacle && why && { cause: obstacle.cause, period: obstacle.period, message: why.text };
    const askAgain = obstacle?.mayLift ? askAgainSeconds(period, runId, now) : undefined;
    // The runner has its own checks to make before a resume, so it claims the order and starts it afterwards.
    const claims = order && runner;
    if (claims) {
      if (order.status === "issued") markClaimed(period, order, actor, { agent: host ?? "", claim: runner.claim }, now);
      await settle(tx, [period], now);
    } else {
      const by = runner?.atTerminal ? "terminal" : input.period ? "name" : undefined;
      const how = {
        by,
        emptiedOutputOf: runner?.emptiedOutputOf,
        waits: askAgain === undefined ? undefined : true,
      } as const;
      const fields = refusal
        ? ({
            status: "refused",
            ...asReason(why),
            refusal: { cause: refusal.cause, period: refusal.period, ...how },
            startedAt: startedAt ?? runner?.hostTime,
          } as const)
        : ({ status: "running", orderId: order?.id, stages, startedAt } as const);
      await storeRecords(tx, [{ actor, records: [{ ...key, runId, host, ...fields }] }], now);
    }
    return {
      granted: !refusal && !claims,
      period: key.period,
      refusal,
      askAgainSeconds: askAgain,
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
    const job = await findJob(record.job);
    const period = await loadForRun(job, record.period, record.runId, now);
    const facts = factsOf(period ?? (await loadPeriod(job, record.period)));
    const cause = leaseLoss(facts, judgePeriod(facts, now.getTime()), record.runId);
    return { held: cause === null, cause, now: new Date().toISOString() };
  });
}
