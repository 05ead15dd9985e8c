// Making a formatter costs far more than using one, and a list has hundreds of times.
const formatters = new Map<string, Intl.DateTimeFormat>();

function formatterFor(timeZone: string): Intl.DateTimeFormat {
  const made =
    formatters.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", {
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
  formatters.set(timeZone, made);
  return made;
}

/** `2026-10-03 09:00 UTC+9`: the same in both languages, and on the server as in any browser. */
export function formatTime(at: string | number, timeZone: string, withSeconds = false): string {
  const parts = formatterFor(timeZone).formatToParts(new Date(at));
  const {
    year,
    month,
    day,
    hour,
    minute,
    second,
    timeZoneName = "",
  } = Object.fromEntries(parts.map(({ type, value }) => [type, value]));
  const zone = timeZoneName.replace("GMT", "UTC").replace(/\+0$/, "");
  return `${year}-${month}-${day} ${hour}:${minute}${withSeconds ? `:${second}` : ""} ${zone}`;
}
