import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { badInput } from "@/lib/base/errors";
import { instant, optionalProse } from "@/lib/base/fields";
import { SYSTEM, requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write, read } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { JobView } from "@/lib/protocol/jobs";
import { jobView, openPause, type Job, type Pause } from "./job";
import { lockJob, saveJobs, lockJobs } from "./load-jobs";

export const pauseInput = z.object({ reason: optionalProse(), until: instant.nullish() });

/** It ends at its own time, however late this is noticed. The job must be locked. */
export async function endPauseIfOver(tx: Tx, job: Job, now: Date): Promise<void> {
  const open = openPause(job);
  if (!open?.until || open.until > now.getTime()) return;
  open.to = open.until;
  await saveJobs(tx, job);
  await audit(tx, {
    actor: SYSTEM,
    action: "job.unpaused",
    at: now,
    job: job.name,
    detail: { until: new Date(open.until) },
  });
}

/** Opens a pause, or with null lifts the open one. Past pauses are kept, so that their slots are never missed. */
export async function setPause(
  tx: Tx,
  job: Job,
  actor: Actor,
  pause: Pick<Pause, "from" | "until" | "reason" | "origin"> | null,
  now: Date,
): Promise<void> {
  await endPauseIfOver(tx, job, now);
  const open = openPause(job);
  if (open && pause) {
    // A person can take a pause over, or give it another reason or end. It is still the same pause.
    const { origin, until } = pause;
    const changed = { ...open, origin, until, reason: pause.reason ?? open.reason };
    if (origin !== "person" || isDeepStrictEqual(changed, { until: undefined, ...open })) return;
    Object.assign(open, changed, { by: actor.name });
  } else if (open) open.to = now.getTime();
  else if (pause) job.pauses.push({ ...pause, to: null, by: actor.name });
  else return;
  await saveJobs(tx, job);
  await audit(tx, {
    actor,
    action: pause ? "job.paused" : "job.unpaused",
    at: now,
    job: job.name,
    detail: { reason: pause?.reason, until: pause?.until && new Date(pause.until) },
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

export async function pauseJob(
  actor: Actor,
  name: string,
  { reason, until }: z.infer<typeof pauseInput>,
  now: Date,
): Promise<JobView> {
  const end = until ? Date.parse(until) : undefined;
  if (end !== undefined && end <= now.getTime())
    throw badInput({ path: "until", message: "That time has passed. Give a later one, or none." });
  return changePause(actor, name, { from: now.getTime(), until: end, reason: reason ?? null, origin: "person" }, now);
}

export function unpauseJob(actor: Actor, name: string, now: Date): Promise<JobView> {
  return changePause(actor, name, null, now);
}

const BATCH = 250;

/** Lifts the pauses whose end has come. It reads only what the index says is due. */
export async function endPauses(now: Date): Promise<void> {
  for (;;) {
    const due = await read().job.findMany({
      where: { pauseEndsAt: { lte: now } },
      select: { name: true },
      take: BATCH,
    });
    if (due.length === 0) return;
    await write(async (tx) => {
      const jobs = await lockJobs(
        tx,
        due.map(({ name }) => name),
      );
      for (const job of jobs.values()) await endPauseIfOver(tx, job, now);
    });
  }
}
