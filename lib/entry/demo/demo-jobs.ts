import path from "node:path";
import type { JobInput } from "@/lib/protocol/job-definition";

export const DRILLED_JOB = "daily-report";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** Japan keeps no summer time. */
const TOKYO_AHEAD_MS = 9 * HOUR_MS;

export type Night =
  | "message_lost"
  | "message_arrived"
  | "history_unreadable"
  | "input_late"
  | "killed_while_saving"
  | "never_started"
  | "healthy"
  | "paused";

interface DemoJob {
  name: string;
  night: Night;
  /** What differs from the example's own definition. */
  changes: JobInput;
}

/** Nothing starts the demo's jobs a second time, so no job expects another start for most of a day. */
export function demoJobs(now: number, folder: string, chatUrl: string): DemoJob[] {
  const job = (name: string, night: Night, about: string, changes: JobInput = dailyFrom(now)): DemoJob => {
    const where = `Its messages: ${chatUrl}/channels/${name} Its files: ${path.join(folder, "reports", name)}`;
    return { name, night, changes: { ...changes, description: `${about} ${where}`.slice(0, 500) } };
  };

  return [
    job(DRILLED_JOB, "message_lost", "Start here: yesterday's sales.", {
      since: new Date(now + DAY_MS).toISOString(),
      urgent: true,
    }),
    job("refund-report", "message_arrived", "Yesterday's refunds."),
    job("partner-report", "history_unreadable", "Yesterday's sales through partners."),
    job("stock-report", "input_late", "Stock sold. Its input came late, and is there now."),
    job("ledger-report", "killed_while_saving", "The ledger's total. It was killed during the save."),
    job(
      "shipping-report",
      "never_started",
      "Shipping fees. Its crontab line was lost, and is back.",
      dailyFrom(now - 2 * HOUR_MS),
    ),
    job("signup-report", "healthy", "New customers' first orders."),
    job("campaign-report", "paused", "Campaign sales.", {
      ...dailyFrom(now - HOUR_MS),
      since: new Date(now).toISOString(),
    }),
  ];
}

/** Such as `2026-10-02`. */
export function yesterdayInTokyo(time: number): string {
  return new Date(time - DAY_MS + TOKYO_AHEAD_MS).toISOString().slice(0, 10);
}

/** A daily schedule with a slot in the minute of `time`, and a `since` that makes it the first. */
function dailyFrom(time: number): { schedule: { cron: string; timeZone: string }; since: string } {
  const clock = new Date(time + TOKYO_AHEAD_MS);
  return {
    schedule: { cron: `${clock.getUTCMinutes()} ${clock.getUTCHours()} * * *`, timeZone: "Asia/Tokyo" },
    since: new Date(time - HOUR_MS).toISOString(),
  };
}
