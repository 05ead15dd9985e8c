import { type Actor, requireJobAccess } from "@/lib/access/actor";
import { inferSlot, periodOfSlot } from "@/lib/schedule/periods";
import { isCron } from "@/lib/schedule/types";
import { findJob } from "./find-job";
import { jobView } from "./job";
import type { JobView } from "./views";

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
  const { schedule, period, graceSeconds } = await readJob(actor, name, now);
  const slot = isCron(schedule) ? inferSlot(schedule, now.getTime(), graceSeconds) : null;
  if (!isCron(schedule) || slot === null) return { period: null, slotAt: null };
  return { period: periodOfSlot(schedule, period, slot), slotAt: new Date(slot).toISOString() };
}
