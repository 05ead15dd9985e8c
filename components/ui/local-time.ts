import { formatTime } from "@/lib/base/format-time";

export function browserZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** The value of a `datetime-local` input, which is in the browser's zone. */
export function toLocalInput(at: string | number, zone = browserZone()): string {
  return formatTime(at, zone).slice(0, 16).replace(" ", "T");
}

export function fromLocalInput(value: string): string | undefined {
  const time = new Date(value);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}
