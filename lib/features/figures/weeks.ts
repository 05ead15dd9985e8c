import { DAY, HOUR } from "@/lib/rules/schedule/wall-clock";

const WEEK = 7 * DAY;
/** 1970 began on a Thursday. */
const FIRST_MONDAY = -3 * DAY;

export const weekOf = (time: number): number => Math.floor((time - FIRST_MONDAY) / WEEK);

export const weekStart = (week: number): number => FIRST_MONDAY + week * WEEK;

export const hourOf = (time: number): number => Math.floor(time / HOUR);
