import { HOUR, MINUTE, formatOffset } from "@/lib/rules/schedule/wall-clock";
import { instantsShowing, isTimeZone, zoneNamed } from "@/lib/rules/schedule/zones";
import { findDate, plainDateText, settleDate, type DateOrder } from "./dates";
import { refuse } from "./refusals";
import { say } from "./say";

export interface TimeContext {
  orders: DateOrder[];
  /** For a time that names no zone, in order of precedence. The first is the row's or the column's. */
  writtenZone?: string;
  importZone?: string;
  jobZone?: string;
}

interface WrittenClock {
  sinceMidnight: number;
  /** With its dot, or empty. */
  fraction: string;
  zone: string;
}

interface ZonedTime {
  wall: number;
  offset: number;
}

const CLOCK = new RegExp(
  String.raw`^(?:T|,? ?(?:at )?)(?<before>午前|午後)? ?(?<hour>\d\d?)(?:[:時](?<minute>\d\d?)分?|時)` +
    String.raw`(?:(?::|(?<=分))(?<second>\d\d?)(?:[.,](?<fraction>\d{1,9}))?秒?)? ?(?<after>[ap]\.?m\.?(?![a-z]))? ?(?<zone>.*)$`,
  "i",
);
const OFFSET = /^(?:UTC|GMT)? ?([+-])([01]?\d)(?::?([0-5]\d))?(?: ?[[(][^\])]+[\])]| [A-Z]{3,4})?$/i;
const UNIX_TIME = /^1\d{9}(\d{3})?$/;

// Other abbreviations name several zones (CST, IST), or are written all year round (EST, CET).
const FIXED_ZONES = new Map([
  ["Z", 0],
  ["UTC", 0],
  ["GMT", 0],
  ["JST", 9 * HOUR],
  ["日本時間", 9 * HOUR],
]);

function fixedOffset(zone: string): number | undefined {
  const [, sign, hours, minutes = 0] = OFFSET.exec(zone) ?? [];
  if (!sign) return FIXED_ZONES.get(zone.toUpperCase());
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** Also true of an abbreviation that cannot be read, so that its times are refused and not read in another zone. */
export function isZoneName(text: string): boolean {
  return fixedOffset(text) !== undefined || /^[A-Z]{1,3}T$/.test(text) || isTimeZone(text);
}

export function readClock(text: string): WrittenClock {
  const parts = CLOCK.exec(text)?.groups ?? refuse(say("noTimeOfDay"));
  const [hour, minute, second] = [Number(parts.hour), Number(parts.minute ?? 0), Number(parts.second ?? 0)];
  const half = parts.before ?? parts.after;
  if (hour > (half ? 12 : 23) || minute > 59 || second > 59) refuse(say("noSuchTime"));
  if (half === "午前" && hour === 12) refuse(say("noonOrMidnight"));
  const hours = half ? (hour % 12) + (/^(p|午後)/i.test(half) ? 12 : 0) : hour;
  return {
    sinceMidnight: hours * HOUR + minute * MINUTE + second * 1000,
    fraction: parts.fraction ? `.${parts.fraction}` : "",
    zone: (parts.zone ?? "").replace(/^\((.*)\)$/, "$1"),
  };
}

function offsetInNamedZone(zone: string, wall: number): number {
  const [instant, again] = instantsShowing(zoneNamed(zone), wall);
  if (instant === undefined) refuse(say("skippedTime", { zone }));
  if (again === undefined) return wall - instant;
  return refuse(say("repeatedTime", { zone, one: formatOffset(wall - instant), other: formatOffset(wall - again) }));
}

function offsetInWrittenZone(zone: string, wall: number): number {
  const fixed = fixedOffset(zone);
  if (fixed !== undefined) return fixed;
  if (zone.includes("/") && isTimeZone(zone)) return offsetInNamedZone(zone, wall);
  return refuse(say("unclearZone", { zone }));
}

export function placeInZone(midnight: number, clock: WrittenClock, context: TimeContext): ZonedTime {
  const wall = midnight + clock.sinceMidnight;
  const written = clock.zone || context.writtenZone;
  if (written) return { wall, offset: offsetInWrittenZone(written, wall) };
  const zone = context.importZone ?? context.jobZone;
  if (zone) return { wall, offset: offsetInNamedZone(zone, wall) };
  return refuse(say("noZone"));
}

/** Gives RFC 3339. */
export function readTime(text: string, context: TimeContext): string {
  const digits = plainDateText(text);
  if (UNIX_TIME.test(digits)) return new Date(Number(digits.padEnd(13, "0"))).toISOString();
  const date = findDate(text) ?? refuse(say("noYear"));
  const midnight = settleDate(date, context.orders);
  const clock = readClock(date.rest);
  const { wall, offset } = placeInZone(midnight, clock, context);
  return new Date(wall).toISOString().slice(0, 19) + clock.fraction + (clock.zone === "Z" ? "Z" : formatOffset(offset));
}
