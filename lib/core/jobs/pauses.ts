import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { badInput, fieldError } from "@/lib/base/errors";
import { instant, optionalProse } from "@/lib/base/fields";
import { SYSTEM, requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { write, read } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { JobView } from "@/lib/protocol/jobs";
import { jobView, openPause, type Job, type Pause } from "./job";
import { lifeError } from "./life-error";
import { lockJob, saveJobs, lockJobs } from "./load-jobs";

export const pauseInput = z.object({ reason: optionalProse(), from: instant.nullish(), until: instant.nullish() });

async function endPauseIfOver(tx: Tx, job: Job, by: number, now: Date): Promise<void> {
  const open = openPause(job);
  if (!open?.until || open.until > by) return;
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

/** Of a person's two pauses, the longer holds. A host's gives way, because the host could lift it early. */
async function beginPlannedPause(tx: Tx, job: Job, planned: Pause, now: Date): Promise<void> {
  const open = openPause(job);
  if (!open) job.pauses.push(planned);
  else if (open.origin === "token" || (planned.until ?? Infinity) > (open.until ?? Infinity))
    Object.assign(open, planned, { from: open.from, until: planned.until });
  await saveJobs(tx, Object.assign(job, { plannedPause: null }));
  const detail = { reason: planned.reason, until: planned.until && new Date(planned.until), plannedBy: planned.by };
  await audit(tx, { actor: SYSTEM, action: "job.paused", at: now, job: job.name, detail });
}

/** A pause begins and ends at its own times, however late this is noticed. The job must be locked. */
export async function followPauseTimes(tx: Tx, job: Job, now: Date): Promise<void> {
  const planned = job.plannedPause;
  if (planned && planned.from <= now.getTime()) {
    await endPauseIfOver(tx, job, planned.from, now);
    await beginPlannedPause(tx, job, planned, now);
  }
  await endPauseIfOver(tx, job, now.getTime(), now);
}

/** Opens a pause, or with null lifts the open one. Past pauses are kept, so that their slots are never missed. */
export async function setPause(
  tx: Tx,
  job: Job,
  actor: Actor,
  pause: Pick<Pause, "from" | "until" | "reason" | "reasonStatement" | "origin"> | null,
  now: Date,
): Promise<void> {
  await followPauseTimes(tx, job, now);
  const open = openPause(job);
  if (open && pause) {
    // A person can take a pause over, or give it another reason or end. It is still the same pause.
    const { origin, until } = pause;
    const changed = { ...open, origin, until, reason: pause.reason ?? open.reason };
    if (origin !== "person" || isDeepStrictEqual(changed, { until: undefined, ...open })) return;
    Object.assign(open, changed, { by: actor.name }, changed.reason !== open.reason && { reasonStatement: undefined });
  } else if (open) open.to = now.getTime();
  else if (pause) job.pauses.push({ ...pause, to: null, by: actor.name });
  else return;
  await saveJobs(tx, job);
  await audit(tx, {
    actor,
    action: pause ? "job.paused" : "job.unpaused",
    at: now,
    job: job.name,
    detail: {
      reason: pause?.reason,
      reasonStatement: pause?.reasonStatement,
      until: pause?.until && new Date(pause.until),
    },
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

/** A job has one planned pause, so another takes its place. Null cancels it. */
function changePlannedPause(actor: Actor, name: string, pause: Pause | null, now: Date): Promise<JobView> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    await followPauseTimes(tx, job, now);
    const about = pause ?? job.plannedPause;
    if (about) {
      await saveJobs(tx, Object.assign(job, { plannedPause: pause }));
      const detail = { reason: about.reason, from: new Date(about.from), until: about.until && new Date(about.until) };
      const action = pause ? "job.pause_planned" : "job.pause_cancelled";
      await audit(tx, { actor, action, at: now, job: job.name, detail });
    }
    return jobView(job, actor, now);
  });
}

/** A `from` that has passed means now: a pause never excuses a start that was missed before it was set. */
export function pauseTimes({ from, until }: z.infer<typeof pauseInput>, now: Date): Pick<Pause, "from" | "until"> {
  const end = until ? Date.parse(until) : undefined;
  const start = Math.max(from ? Date.parse(from) : 0, now.getTime());
  if (end !== undefined && end <= start)
    throw badInput(fieldError("until", lifeError(end <= now.getTime() ? "timePassed" : "endsBeforeStart")));
  return { from: start, until: end };
}

export async function pauseJob(
  actor: Actor,
  name: string,
  input: z.infer<typeof pauseInput>,
  now: Date,
): Promise<JobView> {
  const pause = { ...pauseTimes(input, now), reason: input.reason ?? null, origin: "person" } as const;
  return pause.from > now.getTime()
    ? changePlannedPause(actor, name, { ...pause, to: null, by: actor.name }, now)
    : changePause(actor, name, pause, now);
}

export function cancelPlannedPause(actor: Actor, name: string, now: Date): Promise<JobView> {
  return changePlannedPause(actor, name, null, now);
}

export function unpauseJob(actor: Actor, name: string, now: Date): Promise<JobView> {
  return changePause(actor, name, null, now);
}

const BATCH = 250;

/** Begins and lifts the pauses whose time has come. It reads only what the indexes say is due. */
export async function watchPauses(now: Date): Promise<void> {
  for (;;) {
    const due = await read().job.findMany({
      where: { OR: [{ pauseEndsAt: { lte: now } }, { pauseStartsAt: { lte: now } }] },
      select: { name: true },
      take: BATCH,
    });
    if (due.length === 0) return;
    await write(async (tx) => {
      const jobs = await lockJobs(
        tx,
        due.map(({ name }) => name),
      );
      for (const job of jobs.values()) await followPauseTimes(tx, job, now);
    });
  }
}
