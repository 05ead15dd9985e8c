import { scheduleAt, type Job } from "@/lib/core/jobs/job";
import { findRuns } from "@/lib/core/records/place-records";
import type { Tx } from "@/lib/platform/database/driver";
import type { HermesAttempt, PendingRetry } from "@/lib/protocol/hermes/sync-schema";
import { contradictionIn } from "@/lib/rules/decision/success";
import { inferSlot, periodOfSlot } from "@/lib/rules/schedule/periods";
import { isCron } from "@/lib/rules/schedule/types";

/** Hermes adds its row as soon as it has started. Anything later is somebody else's run. */
const ANSWER_MS = 600_000;
const CLOCK_SLACK_MS = 60_000;
const LATE_RETRY_MS = 3_600_000;
const SCHEDULERS = ["builtin", "external"];

export interface Placement {
  period?: string;
  orderId?: string;
}

interface Clocks {
  /** When Hermes meant to start the job next, as of the sync before. */
  nextRunAt: string | null;
  /** Likewise. */
  pendingRetry: PendingRetry | undefined;
  /** The server's clock, less the host's. */
  skew: number;
}

/** Some versions of Hermes stamp a run by hand with the slot that is still to come. */
function slotOf({ scheduledAt, claimedAt }: HermesAttempt): number | null {
  const dueAt = scheduledAt ? Date.parse(scheduledAt) : undefined;
  return dueAt === undefined || contradictionIn({ dueAt, endedAt: Date.parse(claimedAt) }) ? null : dueAt;
}

function wasScheduled(attempt: HermesAttempt, nextRunAt: string | null): boolean {
  if (slotOf(attempt) !== null) return true;
  const { source, claimedAt } = attempt;
  return SCHEDULERS.includes(source ?? "") && nextRunAt !== null && Date.parse(nextRunAt) <= Date.parse(claimedAt);
}

function slotPeriod(job: Job, attempt: HermesAttempt): string | undefined {
  const dueAt = slotOf(attempt);
  if (dueAt === null) return undefined;
  const { schedule, period } = scheduleAt(job, dueAt);
  if (!isCron(schedule)) return undefined;
  const slot = inferSlot(schedule, dueAt, 0);
  return slot === null ? undefined : periodOfSlot(schedule, period, slot);
}

/** The next attempt takes the place of a pending rerun, unless Hermes has moved on to a later start. */
function isRerun({ at }: PendingRetry, { scheduledAt, claimedAt }: HermesAttempt): boolean {
  return Date.parse(scheduledAt ?? claimedAt) <= Date.parse(at) + (scheduledAt ? 1000 : LATE_RETRY_MS);
}

/** A rerun belongs to the period of the attempt that failed, whenever it runs. */
async function placeReruns(
  job: Job,
  attempts: HermesAttempt[],
  placements: Map<string, Placement>,
  pending: PendingRetry | undefined,
): Promise<void> {
  for (const [at, attempt] of attempts.entries()) {
    const failed = attempt.retryOf ?? (at === 0 && pending && isRerun(pending, attempt) ? pending.of : undefined);
    if (!failed || placements.get(attempt.id)?.orderId) continue;
    const [run] = await findRuns(job, [failed]);
    const stored = run?.periodId.slice(run.periodId.indexOf("/") + 1);
    // Without a cron schedule, a run's period is named by its ID.
    const period = stored ?? placements.get(failed)?.period ?? (isCron(job.definition.schedule) ? undefined : failed);
    if (period) placements.set(attempt.id, { period });
  }
}

async function placeAnswer(
  tx: Tx,
  job: Job,
  attempts: HermesAttempt[],
  placements: Map<string, Placement>,
  { nextRunAt, skew }: Clocks,
): Promise<void> {
  const order = await tx.order.findFirst({
    where: { via: "hermes", status: { in: ["claimed", "unknown", "started", "finished"] }, period: { jobId: job.id } },
    orderBy: { claimedAt: "desc" },
    include: { period: { select: { name: true } } },
  });
  const calledAt = order?.runId === null && order.claimedAt?.getTime();
  if (!order || !calledAt) return;
  const answer = attempts.find((attempt) => {
    const after = Date.parse(attempt.claimedAt) + skew - calledAt;
    return after >= -CLOCK_SLACK_MS && after <= ANSWER_MS && !wasScheduled(attempt, nextRunAt);
  });
  if (answer) placements.set(answer.id, { period: order.period.name, orderId: order.id });
}

/**
 * Where attempts that are seen for the first time belong, by their IDs. Hermes knows nothing of periods or orders, so
 * the first one after a call that its schedule does not explain is the answer to that call.
 */
export async function placeAttempts(
  tx: Tx,
  job: Job,
  attempts: HermesAttempt[],
  clocks: Clocks,
): Promise<Map<string, Placement>> {
  const placements = new Map(attempts.map((each): [string, Placement] => [each.id, { period: slotPeriod(job, each) }]));
  if (attempts.length === 0) return placements;
  await placeAnswer(tx, job, attempts, placements, clocks);
  await placeReruns(job, attempts, placements, clocks.pendingRetry);
  return placements;
}
