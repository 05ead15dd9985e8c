// Japan keeps no summer time, so its clock is always nine hours ahead of UTC.
export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Such as `2026-10-02`. */
export function tokyoDate(time: number): string {
  return new Date(time + 9 * HOUR_MS).toISOString().slice(0, 10);
}

/** A daily schedule with a slot in the minute of `time`, and a `since` that makes it the first. */
export function dailyFrom(time: number): { schedule: { cron: string; timeZone: string }; since: string } {
  const clock = new Date(time + 9 * HOUR_MS);
  return {
    schedule: { cron: `${clock.getUTCMinutes()} ${clock.getUTCHours()} * * *`, timeZone: "Asia/Tokyo" },
    since: new Date(time - HOUR_MS).toISOString(),
  };
}
