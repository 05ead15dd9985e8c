import { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { audit } from "@/lib/audit/audit";
import { write } from "@/lib/db/database";
import type { Tx } from "@/lib/db/driver";
import { optionalProse } from "@/lib/fields";
import { type Job, type Pause, jobView, openPause } from "./job";
import { lockJob, saveJobs } from "./lock-jobs";
import type { JobView } from "./views";

export const pauseInput = z.object({ reason: optionalProse() });

/** Opens a pause, or with null lifts the open one. Past pauses are kept, so that their slots are never missed. */
export async function setPause(
  tx: Tx,
  job: Job,
  actor: Actor,
  pause: Pick<Pause, "from" | "reason" | "origin"> | null,
  now: Date,
): Promise<void> {
  const open = openPause(job);
  const takenOver = pause?.origin === "person" && open?.origin !== "person";
  if (!!open === !!pause && !takenOver) return;
  if (open) open.to = now.getTime();
  if (pause) job.pauses.push({ ...pause, to: null, by: actor.name });
  await saveJobs(tx, job);
  await audit(tx, {
    actor,
    action: pause ? "job.paused" : "job.unpaused",
    at: now,
    job: job.name,
    detail: { reason: pause?.reason },
  });
}

function changePause(actor: Actor, name: string, pause: Parameters<typeof setPause>[3], now: Date): Promise<JobView> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    await setPause(tx, job, actor, pause, now);
    return jobView(job, actor, now);
  });
}

export function pauseJob(
  actor: Actor,
  name: string,
  { reason }: z.infer<typeof pauseInput>,
  now: Date,
): Promise<JobView> {
  return changePause(actor, name, { from: now.getTime(), reason: reason ?? null, origin: "person" }, now);
}

export function unpauseJob(actor: Actor, name: string, now: Date): Promise<JobView> {
  return changePause(actor, name, null, now);
}
