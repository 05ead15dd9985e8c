import { memoize } from "./collections";

const ZONES_KEPT = 100;
const TIMES_KEPT = 500;

function format(formatter: Intl.DateTimeFormat, at: number): { minute: string; second?: string; zone: string } {
  const parts = Object.fromEntries(formatter.formatToParts(at).map(({ type, value }) => [type, value]));
  const { year, month, day, hour, minute, second, timeZoneName = "" } = parts;
  const zone = timeZoneName.replace("GMT", "UTC").replace(/\+0$/, "");
  return { minute: `${year}-${month}-${day} ${hour}:${minute}`, second, zone };
}

// A formatter is slow to make and to use, and a list has hundreds of times, which it draws again at each change.
const formatIn = memoize(ZONES_KEPT, (timeZone: string) => {
  const formatter = new Intl.DateTimeFormat("en-US", {
    timeZone,
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    hourCycle: "h23",
    timeZoneName: "shortOffset",
  });
  return memoize(TIMES_KEPT, (at: number) => format(formatter, at));
});

/** `2026-10-03 09:00 UTC+9`: the same in both languages, and on the server as in any browser. */
export function formatTime(at: string | number, timeZone: string, withSeconds = false): string {
  const { minute, second, zone } = formatIn(timeZone)(new Date(at).getTime());
  return `${minute}${withSeconds ? `:${second}` : ""} ${zone}`;
}
