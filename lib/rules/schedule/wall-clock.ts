// A "wall" time is what a local clock shows, held as the epoch milliseconds of that same reading in UTC.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

export function floorTo(time: number, unit: number): number {
  return Math.floor(time / unit) * unit;
}

export function twoDigits(value: number): string {
  return value < 10 ? `0${value}` : `${value}`;
}

/** `2026-10-02` */
export function formatDate(wall: number): string {
  const date = new Date(wall);
  return `${date.getUTCFullYear()}-${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}`;
}

/** `09:30`, for a length of time under a day. */
function formatClock(duration: number): string {
  return `${twoDigits(Math.floor(duration / HOUR))}:${twoDigits(Math.floor((duration % HOUR) / MINUTE))}`;
}

/** `+09:00` */
export function formatOffset(offset: number): string {
  return (offset < 0 ? "-" : "+") + formatClock(Math.abs(offset));
}

/** `2026-10-03T09:00+09:00` */
export function formatMinute(wall: number, offset: number): string {
  return `${formatDate(wall)}T${formatClock(wall - floorTo(wall, DAY))}${formatOffset(offset)}`;
}

/** The reverse of `formatOffset`. */
export function parseOffset(text: string): number {
  const size = Number(text.slice(1, 3)) * HOUR + Number(text.slice(4, 6)) * MINUTE;
  return text.startsWith("-") ? -size : size;
}
