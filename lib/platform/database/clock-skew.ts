/** How far clocks may differ. It is longer than any lease, so one that is really held never counts as lying ahead. */
const SKEW_MS = 30_000;

/** What has happened cannot be dated after this, except by a clock that was fast. */
export function horizon(now: Date): Date {
  return new Date(now.getTime() + SKEW_MS);
}

/** A sign of life that is dated in the future shows nothing about the present. */
export function isRecent(at: Date, now: Date, withinMs: number): boolean {
  return at <= horizon(now) && now.getTime() - at.getTime() < withinMs;
}
