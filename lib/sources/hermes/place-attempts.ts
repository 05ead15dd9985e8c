import type { Tx } from "@/lib/db/driver";
import { type Job, scheduleAt } from "@/lib/jobs/job";
import { inferSlot, periodOfSlot } from "@/lib/schedule/periods";
import { isCron } from "@/lib/schedule/types";
import type { HermesAttempt } from "./views";

/** Hermes adds its row as soon as it has started. Anything later is somebody else's run. */
const ANSWER_MS = 600_000;
const CLOCK_SLACK_MS = 60_000;
const SCHEDULERS = ["builtin", "external"];

export interface Placement {
  period?: string;
  orderId?: string;
}

interface Clocks {
  /** When Hermes meant to start the job next, as of the sync before. */
  nextRunAt: string | null;
  /** The server's clock, less the host's. */
  skew: number;
}

function wasScheduled({ scheduledAt, source, claimedAt }: HermesAttempt, nextRunAt: string | null): boolean {
  if (scheduledAt) return true;
  return SCHEDULERS.includes(source ?? "") && nextRunAt !== null && Date.parse(nextRunAt) <= Date.parse(claimedAt);
}

function slotPeriod(job: Job, { scheduledAt }: HermesAttempt): string | undefined {
  if (!scheduledAt) return undefined;
  const { schedule, period } = scheduleAt(job, Date.parse(scheduledAt));
  if (!isCron(schedule)) return undefined;
  const slot = inferSlot(schedule, Date.parse(scheduledAt), 0);
  return slot === null ? undefined : periodOfSlot(schedule, period, slot);
}

/**
 * Where attempts that are seen for the first time belong, by their IDs. Hermes knows nothing of periods or orders, so
 * the first one after a call that its schedule does not explain is the answer to that call.
 */
export async function placeAttempts(
  tx: Tx,
  job: Job,
  attempts: HermesAttempt[],
  { nextRunAt, skew }: Clocks,
): Promise<Map<string, Placement>> {
  const placements = new Map(attempts.map((each): [string, Placement] => [each.id, { period: slotPeriod(job, each) }]));
  if (attempts.length === 0) return placements;
  const order = await tx.order.findFirst({
    where: { via: "hermes", status: { in: ["claimed", "unknown", "started", "finished"] }, period: { jobId: job.id } },
    orderBy: { claimedAt: "desc" },
    include: { period: { select: { name: true } } },
  });
  const calledAt = order?.runId === null && order.claimedAt?.getTime();
  if (!order || !calledAt) return placements;
  const answer = attempts.find((attempt) => {
    const after = Date.parse(attempt.claimedAt) + skew - calledAt;
    return after >= -CLOCK_SLACK_MS && after <= ANSWER_MS && !wasScheduled(attempt, nextRunAt);
  });
  if (answer) placements.set(answer.id, { period: order.period.name, orderId: order.id });
  return placements;
}
