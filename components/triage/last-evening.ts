const EVENING_HOUR = 18;

/** "Last night" begins at 18:00 yesterday, by the reader's own clock. */
export function lastEvening(now: number): Date {
  const today = new Date(now);
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() - 1, EVENING_HOUR);
}
