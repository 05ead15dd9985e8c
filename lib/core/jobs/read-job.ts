import { requireJobAccess, type Actor } from "@/lib/platform/access/actor";
import type { JobView } from "@/lib/protocol/jobs";
import { periodOfStart } from "@/lib/rules/schedule/start-period";
import { findJob } from "./find-job";
import { jobView } from "./job";

/** The caller's clock may be a little ahead of ours. */
const CLOCK_SLACK_SECONDS = 30;

export async function readJob(actor: Actor, name: string, now: Date): Promise<JobView> {
  requireJobAccess(actor, name, "viewer");
  return jobView(await findJob(name), actor, now);
}

/** The period that a run starting now belongs to. Only a cron schedule names one. */
export async function readCurrentPeriod(
  actor: Actor,
  name: string,
  now: Date,
): Promise<{ period: string | null; slotAt: string | null }> {
  const found = periodOfStart(await readJob(actor, name, now), {
    at: now.getTime(),
    earlySeconds: CLOCK_SLACK_SECONDS,
  });
  return { period: found?.period ?? null, slotAt: found && new Date(found.slot).toISOString() };
}
