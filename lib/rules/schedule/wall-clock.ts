// A "wall" time is what a local clock shows, held as the epoch milliseconds of that same reading in UTC.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const floorTo = (time: number, unit: number): number => Math.floor(time / unit) * unit;

/** `2026-10-02` */
export const formatDate = (wall: number): string => new Date(wall).toISOString().slice(0, 10);

/** `+09:00` */
export const formatOffset = (offset: number): string =>
  (offset < 0 ? "-" : "+") + new Date(Math.abs(offset)).toISOString().slice(11, 16);

/** `2026-10-03T09:00+09:00` */
export const formatMinute = (wall: number, offset: number): string =>
  new Date(wall).toISOString().slice(0, 16) + formatOffset(offset);
