import type { LiveChannel } from "@/lib/features/channels/read-channels";
import { horizon } from "@/lib/platform/database/clock-skew";
import { write } from "@/lib/platform/database/database";
import { DAY, floorTo, formatDate } from "@/lib/rules/schedule/wall-clock";
import { firstReaching, furthestWall, zoneNamed } from "@/lib/rules/schedule/zones";
import { sinceMidnight } from "./quiet-hours";

/** The latest day, in the channel's zone, whose summary time has come since the channel was added. */
export function dueSummary(
  { rules, createdAt }: { rules: Pick<LiveChannel["rules"], "summaryAt" | "timeZone">; createdAt: Date },
  now: Date,
): { day: string; at: Date } | null {
  if (rules.summaryAt === null) return null;
  const [zone, time] = [zoneNamed(rules.timeZone), sinceMidnight(rules.summaryAt)];
  const day = floorTo(furthestWall(zone, now.getTime()) - time, DAY);
  const at = new Date(firstReaching(zone, day + time));
  return at < createdAt ? null : { day: formatDate(day), at };
}

export function summaryId(channel: Pick<LiveChannel, "id">, day: string): string {
  return `summary-${day}-${channel.id}`;
}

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
