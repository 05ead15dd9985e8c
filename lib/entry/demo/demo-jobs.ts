import path from "node:path";
import type { MailServer } from "@/examples/invoices/mail-server/server.mjs";
import { statements, textOf, type Statement } from "@/lib/base/statement";
import { examples } from "@/lib/i18n/en/examples";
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
  | "one_branch_failed"
  | "too_quick"
  | "routine"
  | "healthy"
  | "paused";

interface DemoJob {
  name: string;
  night: Night;
  changes: ExampleJob;
}

const say = statements("examples", examples);

/** One sentence to a line, so that a page can word each. */
const lines = (...parts: (Statement | string)[]): string => parts.map(textOf).join("\n").slice(0, 500);

const SALES = { tags: ["sales"], owner: "@sales-ops" };
const FINANCE = { tags: ["finance"], owner: "@finance" };
const DATA = { tags: ["data"], owner: "@data" };
const PLATFORM = { tags: ["platform"], owner: "@platform" };

/** By how many hours ago each last ran, so that any night on the timeline has some of them. */
const ROUTINE_JOBS = {
  "search-index": 4,
  "log-archive": 7.5,
  "price-sync": 10,
  "image-resize": 13.5,
  "cache-warm": 17,
};

/** The warehouse's chain of jobs, as the stages of one. */
const TWO_BRANCHES: ExampleJob["stages"] = [
  { name: "fetch-orders", kind: "input", run: "sh fetch.sh orders" },
  { name: "save-orders", kind: "save", run: "sh save.sh orders" },
  { name: "fetch-customers", kind: "input", needs: [], run: "sh fetch.sh customers" },
  { name: "save-customers", kind: "save", run: "sh save.sh customers" },
  { name: "load", kind: "save", needs: ["save-orders", "save-customers"], run: "sh load.sh" },
];

/** Nothing starts the demo's jobs a second time, so no job expects another start for hours. */
export function demoJobs(now: number, folder: string, chatUrl: string, mail: MailServer): DemoJob[] {
  const job = (name: string, night: Night, about: string, changes: ExampleJob): DemoJob => {
    const files = say("filesAt", { folder: path.join(folder, "reports", name) });
    const description = lines(about, say("chatAt", { address: `${chatUrl}/channels/${name}` }), files);
    return { name, night, changes: { ...changes, description } };
  };
  const copyOfUsage = (name: string, night: Night, description: string, slot: number): DemoJob => {
    const own = { example: "warehouse", like: "usage-export", env: { EXAMPLE_DATA: path.join(folder, name) } } as const;
    return { name, night, changes: { ...own, description, ...scheduleFrom(slot), ...PLATFORM } };
  };
  const tonight = scheduleFrom(now);

  return [
    job(DRILLED_JOB, "message_lost", examples.startHere, {
      since: new Date(now + DAY_MS).toISOString(),
      urgent: true,
      ...SALES,
    }),
    {
      name: "invoices",
      night: "mailer_cut_off",
      changes: {
        example: "invoices",
        description: lines(examples.invoices, say("mailAt", { address: mail.pageUrl })),
        ...scheduleFrom(now, "monthly"),
        ...FINANCE,
        env: { SMTP_PORT: String(mail.smtpPort) },
      },
    },
    job("refund-report", "message_arrived", examples.refunds, { ...tonight, ...FINANCE }),
    job("partner-report", "history_unreadable", examples.partners, { ...tonight, ...SALES }),
    job("stock-report", "input_late", examples.stock, { ...tonight, ...SALES }),
    job("ledger-report", "killed_while_saving", examples.ledger, { ...tonight, ...FINANCE }),
    job("shipping-report", "never_started", examples.shipping, { ...scheduleFrom(now - 2 * HOUR_MS), ...FINANCE }),
    {
      name: "usage-export",
      night: "missed_days",
      changes: {
        example: "warehouse",
        description: lines(examples.usage, warehouseFiles(folder)),
        ...scheduleFrom(now - 3 * HOUR_MS),
        since: new Date(now - MISSED_DAYS * DAY_MS).toISOString(),
        ...DATA,
      },
    },
    {
      name: "outlet-warehouse",
      night: "one_branch_failed",
      changes: {
        example: "warehouse",
        like: "usage-export",
        description: lines(examples.outlet, warehouseFiles(path.join(folder, "outlet-warehouse"))),
        env: { EXAMPLE_DATA: path.join(folder, "outlet-warehouse") },
        stages: TWO_BRANCHES,
        ...tonight,
        ...DATA,
      },
    },
    job("signup-report", "healthy", examples.signups, { ...tonight, ...SALES }),
    job("campaign-report", "paused", examples.campaign, {
      ...scheduleFrom(now - HOUR_MS),
      since: new Date(now).toISOString(),
      ...SALES,
    }),
    copyOfUsage("db-backup", "too_quick", examples.backup, now),
    ...Object.entries(ROUTINE_JOBS).map(([name, hours]) =>
      copyOfUsage(name, "routine", examples.routine, now - hours * HOUR_MS),
    ),
  ];
}

/** Two extracts, a load and two reports, each after the jobs that it needs. */
export function demoChain(now: number, folder: string): Record<string, ExampleJob> {
  const job = (about: string): ExampleJob => ({
    example: "warehouse",
    description: lines(about, warehouseFiles(folder)),
    ...scheduleFrom(now),
    ...DATA,
  });
  return {
    "orders-extract": { ...job(examples.orders), urgent: true },
    "customers-extract": job(examples.customers),
    "warehouse-load": job(examples.load),
    "revenue-report": job(examples.revenue),
    "region-report": job(examples.region),
  };
}

const warehouseFiles = (folder: string): Statement => say("filesAt", { folder: path.join(folder, "warehouse") });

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
