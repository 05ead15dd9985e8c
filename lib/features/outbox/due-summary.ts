import type { LiveChannel } from "@/lib/features/channels/live-channels";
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
