import type { LiveChannel } from "@/lib/features/channels/live-channels";
import { write } from "@/lib/platform/database/database";
import { horizon } from "@/lib/platform/database/future";
import { dueSummary, summaryId } from "./due-summary";

/** A summary that a fast clock made for a day to come holds that day's ID, so the real one would never go. */
export function freeEarlySummaries(channel: LiveChannel, now: Date): Promise<void> {
  const due = dueSummary(channel, now);
  const where = {
    channelId: channel.id,
    event: "summary",
    createdAt: { gt: horizon(now) },
    messageId: { not: due ? summaryId(channel, due.day) : "" },
  };
  return write(async (tx) => {
    await tx.delivery.deleteMany({ where: { ...where, status: "waiting" } });
    for (const { id, messageId } of await tx.delivery.findMany({ where }))
      await tx.delivery.update({ where: { id }, data: { messageId: `${messageId}-early-${id}` } });
  });
}
