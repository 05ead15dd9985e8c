import type { Delivery } from "@/lib/platform/database/driver";
import type { ChannelRules } from "@/lib/protocol/channels";
import { DAY, HOUR, MINUTE, floorTo } from "@/lib/rules/schedule/wall-clock";
import { firstReaching, furthestWall, zoneNamed } from "@/lib/rules/schedule/zones";

/** `09:30` as a length of time since midnight. */
export function sinceMidnight(time: string): number {
  return Number(time.slice(0, 2)) * HOUR + Number(time.slice(3)) * MINUTE;
}

/** The end of the quiet hours that hold `now`, if any do. They begin and end when the clocks first reach each time. */
export function quietUntil(
  { quietHours, timeZone }: Pick<ChannelRules, "quietHours" | "timeZone">,
  now: Date,
): Date | null {
  if (!quietHours) return null;
  const zone = zoneNamed(timeZone);
  const [from, to] = [sinceMidnight(quietHours.from), sinceMidnight(quietHours.to)];
  const wall = furthestWall(zone, now.getTime());
  const end = floorTo(wall - from, DAY) + from + ((to - from + DAY) % DAY);
  return wall < end ? new Date(firstReaching(zone, end)) : null;
}

/** The summary's time was chosen on purpose, and quiet hours are the list's, not a person's. */
export function breaksQuiet({ urgent, event, to }: Pick<Delivery, "urgent" | "event" | "to">): boolean {
  return urgent || event === "summary" || to !== null;
}
