import path from "node:path";
import type { MailServer } from "@/examples/invoices/mail-server/server.mjs";
import type { JobInput } from "@/lib/protocol/job-definition";
import type { ExampleJob } from "./example-host";

export const DRILLED_JOB = "daily-report";
export const MISSED_DAYS = 5;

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
  | "mailer_cut_off"
  | "never_started"
  | "missed_days"
  | "healthy"
  | "paused";

interface DemoJob {
  name: string;
  night: Night;
  changes: ExampleJob;
}

/** Nothing starts the demo's jobs a second time, so no job expects another start for most of a day. */
export function demoJobs(now: number, folder: string, chatUrl: string, mail: MailServer): DemoJob[] {
  const job = (name: string, night: Night, about: string, changes: JobInput = scheduleFrom(now)): DemoJob => {
    const where = `Its messages: ${chatUrl}/channels/${name} Its files: ${path.join(folder, "reports", name)}`;
    return { name, night, changes: { ...changes, description: `${about} ${where}`.slice(0, 500) } };
  };

  return [
    job(DRILLED_JOB, "message_lost", "Start here: yesterday's sales.", {
      since: new Date(now + DAY_MS).toISOString(),
      urgent: true,
    }),
    {
      name: "invoices",
      night: "mailer_cut_off",
      changes: {
        example: "invoices",
        description: `Mails each of 500 customers an invoice, and does nothing else. See which mails arrived: ${mail.pageUrl}`,
        ...scheduleFrom(now, "monthly"),
        env: { SMTP_PORT: String(mail.smtpPort) },
      },
    },
    job("refund-report", "message_arrived", "Yesterday's refunds."),
    job("partner-report", "history_unreadable", "Yesterday's sales through partners."),
    job("stock-report", "input_late", "Stock sold. Its input came late, and is there now."),
    job("ledger-report", "killed_while_saving", "The ledger's total. It was killed during the save."),
    job(
      "shipping-report",
      "never_started",
      "Shipping fees. Its crontab line was lost, and is back.",
      scheduleFrom(now - 2 * HOUR_MS),
    ),
    {
      name: "usage-export",
      night: "missed_days",
      changes: {
        example: "warehouse",
        description: `Copies each day's usage. Its host was off for five days, and is back. ${warehouseFiles(folder)}`,
        ...scheduleFrom(now - 3 * HOUR_MS),
        since: new Date(now - MISSED_DAYS * DAY_MS).toISOString(),
      },
    },
    job("signup-report", "healthy", "New customers' first orders."),
    job("campaign-report", "paused", "Campaign sales.", {
      ...scheduleFrom(now - HOUR_MS),
      since: new Date(now).toISOString(),
    }),
  ];
}

/** Two extracts, a load and two reports, each after the jobs that it needs. */
export function demoChain(now: number, folder: string): Record<string, ExampleJob> {
  const job = (about: string): ExampleJob => ({
    example: "warehouse",
    description: `${about} ${warehouseFiles(folder)}`,
    ...scheduleFrom(now),
  });
  return {
    "orders-extract": {
      ...job("Copies yesterday's orders. Its password had expired, and has been renewed."),
      urgent: true,
    },
    "customers-extract": job("Copies the list of customers."),
    "warehouse-load": job("Joins the orders with their customers."),
    "revenue-report": job("Yesterday's revenue by customer."),
    "region-report": job("Yesterday's revenue by region."),
  };
}

const warehouseFiles = (folder: string): string => `Its files: ${path.join(folder, "warehouse")}`;

/** Such as `2026-10-02`. */
export function yesterdayInTokyo(time: number): string {
  return new Date(time - DAY_MS + TOKYO_AHEAD_MS).toISOString().slice(0, 10);
}

/** A schedule with a slot in the minute of `time`, and a `since` that makes it the first. */
function scheduleFrom(
  time: number,
  every: "daily" | "monthly" = "daily",
): { schedule: { cron: string; timeZone: string }; since: string } {
  const clock = new Date(time + TOKYO_AHEAD_MS);
  const day = every === "monthly" ? clock.getUTCDate() : "*";
  return {
    schedule: { cron: `${clock.getUTCMinutes()} ${clock.getUTCHours()} ${day} * *`, timeZone: "Asia/Tokyo" },
    since: new Date(time - HOUR_MS).toISOString(),
  };
}
