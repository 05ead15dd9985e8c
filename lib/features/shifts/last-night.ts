import { DAY, HOUR, floorTo } from "@/lib/rules/schedule/wall-clock";
import { firstReaching, zoneNamed } from "@/lib/rules/schedule/zones";

const EVENING = 18 * HOUR;

/** As on Triage, "last night" begins at 18:00 yesterday by the reader's clock. */
export function lastNightBegan(timeZone: string, now: Date): string {
  const zone = zoneNamed(timeZone);
  const today = floorTo(now.getTime() + zone(now.getTime()).offset, DAY);
  return new Date(firstReaching(zone, today - DAY + EVENING)).toISOString();
}
