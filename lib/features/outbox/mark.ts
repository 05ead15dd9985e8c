import { write } from "@/lib/platform/database/database";
import type { ChannelState, Delivery } from "@/lib/platform/database/driver";
import type { SendOutcome } from "@/lib/protocol/message";
import { closeAlerts } from "./fold";
import type { Lease } from "./lease";
import { MOST_REFUSALS, type Attempt } from "./send-or-simplify";

const BACK_OFF_MS = { first: 1000, longest: 60_000, refused: 300_000, longestAsked: 3_600_000 };
/** Being asked to slow down is no fault until it goes on. */
const TOLERATED_ASKS = 2;

const after = (now: Date, ms: number): Date => new Date(now.getTime() + ms);

function stateAfter({ state }: Lease, outcome: SendOutcome, gapMs: number, now: Date): Partial<ChannelState> {
  if (outcome.outcome === "sent") return { failures: 0, cause: null, okAt: now, busyUntil: after(now, gapMs) };
  const askedSeconds = outcome.outcome === "failed" ? outcome.retryAfterSeconds : undefined;
  const asked = Math.min((askedSeconds || 0) * 1000, BACK_OFF_MS.longestAsked);
  const backOff = Math.min(BACK_OFF_MS.first * 2 ** state.failures, BACK_OFF_MS.longest);
  return {
    failures: state.failures + 1,
    cause: askedSeconds !== undefined && state.failures < TOLERATED_ASKS ? state.cause : outcome.cause,
    busyUntil: after(now, Math.max(asked, backOff, gapMs)),
  };
}

function rowAfter({ row, state }: Lease, outcome: Attempt, now: Date): Partial<Delivery> {
  if (outcome.outcome === "sent") return { status: "sent", sentAt: now, cause: outcome.simplifiedFor ?? null };
  if (outcome.outcome === "failed") return { cause: outcome.cause };
  if (outcome.final) return { status: "failed", cause: outcome.cause };
  // Only a channel that has taken another message since the last refusal shows that the fault is this message's own.
  const othersArrive = state.okAt !== null && row.triedAt !== null && state.okAt > row.triedAt;
  return othersArrive && row.attempts + 1 >= MOST_REFUSALS
    ? { status: "failed", cause: outcome.cause }
    : { cause: outcome.cause, dueAt: after(now, BACK_OFF_MS.refused) };
}

/** Records an attempt's outcome and gives the lease back. */
export function mark(lease: Lease, outcome: Attempt, gapMs: number, now: Date): Promise<void> {
  const { row } = lease;
  return write(async (tx) => {
    const { count: stillHeld } = await tx.channelState.updateMany({
      where: { id: row.channelId, leaseId: lease.id },
      data: { ...stateAfter(lease, outcome, gapMs, now), leaseId: null },
    });
    if (!stillHeld && outcome.outcome !== "sent") return;
    const data = rowAfter(lease, outcome, now);
    await tx.delivery.update({ where: { id: row.id }, data });
    await tx.delivery.updateMany({ where: { foldedInto: row.messageId }, data });
    if (data.status && row.event === "recovered") await closeAlerts(tx, row.channelId, [row]);
  });
}
