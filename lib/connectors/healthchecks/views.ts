import type { Schedule } from "@/lib/rules/schedule/types";
import type { Keywords } from "./read-ping";

/** A job's addresses. Each is null where there is none, or where it was sealed with another data folder's secret. */
export interface PingAddresses {
  enabled: boolean;
  byUuid: string | null;
  bySlug: string | null;
  slug: string | null;
  postOnly: boolean;
  keywords: Keywords | null;
}

export interface PingKeyView {
  set: boolean;
  key: string | null;
  /** What a client's `https://hc-ping.com/` becomes. */
  baseUrl: string;
}

/** What a check loses on the way, or what will be different. */
export type CheckNote =
  | "no_uuid"
  | "on_calendar"
  | "unreadable_schedule"
  | "keywords"
  | "email"
  | "tags"
  | "description"
  | "renamed"
  | "shared_slug"
  | "paused"
  | "down"
  | "never_pinged";

export interface CheckRow {
  job: string;
  slug: string | null;
  /** `link` gives a job that is here already its UUID and keywords, and its settings if no person has confirmed them. */
  action: "add" | "link" | "known";
  schedule: Schedule | null;
  graceSeconds: number;
  notes: { code: CheckNote; message: string }[];
}

export interface ChecksImported {
  added: number;
  linked: number;
  known: number;
  checks: CheckRow[];
}
