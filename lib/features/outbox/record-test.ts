import { ensureState, retryNow } from "@/lib/features/channels/channel-state";
import type { Tx } from "@/lib/platform/database/driver";
import type { Message, SendOutcome } from "@/lib/protocol/message";
import { newDelivery } from "./delivery";

/** Puts a test in the channel's history and health. It is never retried; one that arrives sets waiting messages going. */
export async function recordTest(
  tx: Tx,
  channelId: string,
  { title, lines, about, to }: Message,
  outcome: SendOutcome,
  now: Date,
): Promise<void> {
  const cause = outcome.outcome === "sent" ? null : outcome.cause;
  const result = cause === null ? { status: "sent", sentAt: now } : { status: "failed", cause };
  const content = { title, lines, about, link: null };
  await ensureState(tx, channelId);
  await tx.channelState.update({
    where: { id: channelId },
    data: cause === null ? { failures: 0, cause, okAt: now } : { cause },
  });
  await tx.delivery.create({
    data: newDelivery({ channelId, event: "test", content, to, attempts: 1, triedAt: now, ...result }, now),
  });
  if (cause === null) await retryNow(tx, channelId, now);
}
