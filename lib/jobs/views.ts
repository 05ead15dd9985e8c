import type { DrillView } from "@/lib/drills/views";
import type { PeriodRow } from "@/lib/periods/views";
import type { JobDefinition, JobInput } from "./definition";

export interface JobView extends JobDefinition {
  name: string;
  /** A person has looked at the definition. Until then the job is never shown green. */
  confirmed: boolean;
  paused: boolean;
  pause: { since: string; by: string; reason: string | null } | null;
  /** A job token's change that waits for a person. `id` names exactly this change. */
  pendingChange: { id: string; by: string; at: string; change: JobInput } | null;
  /** The 50 keys that changed last; null where the job has no notepad. */
  notepad: Record<string, string> | null;
  webhookSecretSet: boolean;
  /** The agent that last asked for this job's orders. */
  agent: { name: string; seenAt: string; online: boolean } | null;
}

export interface JobPage {
  job: JobView;
  /** The latest 60, newest first. */
  periods: PeriodRow[];
  lastAttempt: PeriodRow | null;
  lastSuccess: PeriodRow | null;
  openStops: number;
  nextSlots: { at: string; period: string }[];
  /** The latest. */
  drill: DrillView | null;
  /** The server's public address, if one is configured. */
  publicUrl: string | null;
}

export interface JobListRow {
  job: JobView;
  latest: PeriodRow | null;
  openStops: number;
}
