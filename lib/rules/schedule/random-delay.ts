const LONGEST_DELAY_MINUTES = 24 * 60;
const SPARE_MINUTES = 5;

/**
 * The grace for a line under cronie's RANDOM_DELAY, which starts it up to that many minutes late. Undefined where cronie
 * would not delay it. Like cronie, this reads the number that the value begins with.
 */
export function graceForRandomDelay(value = ""): number | undefined {
  const minutes = Number.parseInt(value, 10);
  return minutes > 0 && minutes <= LONGEST_DELAY_MINUTES ? (minutes + SPARE_MINUTES) * 60 : undefined;
}
