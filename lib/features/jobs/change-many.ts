import { setImmediate } from "node:timers/promises";
import { z } from "zod";
import { Problem, isProblem } from "@/lib/base/errors";
import { jobKey, optionalProse } from "@/lib/base/fields";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { pauseTimes } from "@/lib/core/jobs/pauses";
import { jobList } from "@/lib/i18n/en/job-list";
import { requireRole } from "@/lib/platform/access/actor";
import { seal, unseal } from "@/lib/platform/access/sealing";
import { write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { JobChanges } from "@/lib/protocol/job-changes";
import { changeJob, refusal, undoChange, type Done, type JobChangeInput, type LockedJob } from "./bulk-actions";

const UNDO_LASTS_MS = 86_400_000;
/** Sets an undo apart from all else that is sealed. */
const UNDO_PREFIX = "undo of job changes:";

interface Undo {
  at: number;
  /** The ID tells a job from a later one of the same name. */
  jobs: { name: string; id: number; done: Done }[];
}

export const undoInput = z.strictObject({
  undo: z.string().meta({ description: "From the answer to the change." }),
  reason: optionalProse().meta({ description: "Noted on the periods that the change closed, as they are reopened." }),
});

/** Each job has a commit of its own, so that a refusal holds back no other job, and records need not wait for them all. */
async function forEachJob<Item extends { name: string }>(
  items: Item[],
  actor: Actor,
  now: Date,
  change: (locked: LockedJob, item: Item) => Promise<boolean>,
): Promise<Omit<JobChanges, "undo">> {
  const outcome: Omit<JobChanges, "undo"> = { changed: [], unchanged: [], refused: [] };
  const blocked: Item[] = [];
  for (const item of items) {
    // SQLite answers on this thread, so other requests get their turn here.
    await setImmediate();
    try {
      const changed = await write(async (tx) => change({ tx, job: await lockJob(tx, item.name), actor, now }, item));
      outcome[changed ? "changed" : "unchanged"].push(item.name);
    } catch (error) {
      if (!isProblem(error)) throw error;
      const { message, statement } = error.errors[0] ?? error;
      outcome.refused.push({ job: item.name, message, statement });
      blocked.push(item);
    }
  }
  if (blocked.length === 0 || outcome.changed.length === 0) return outcome;
  // What blocked a job may have gone since: a job can be archived once the jobs that need it are.
  const again = await forEachJob(blocked, actor, now, change);
  return {
    changed: [...outcome.changed, ...again.changed],
    unchanged: [...outcome.unchanged, ...again.unchanged],
    refused: again.refused,
  };
}

export async function changeManyJobs(actor: Actor, input: JobChangeInput, now: Date): Promise<JobChanges> {
  requireRole(actor, "responder");
  if (input.action === "pause") pauseTimes(input, now);
  const named = [...new Map(input.jobs.map((name) => [jobKey(name), { name }])).values()];
  const jobs: Undo["jobs"] = [];
  const outcome = await forEachJob(named, actor, now, async (locked) => {
    const done = await changeJob(locked, input);
    if (done) jobs.push({ name: locked.job.name, id: locked.job.id, done });
    return done !== null;
  });
  // Sealed, because a made-up undo could take any job's confirmation away, and with it the guards on its settings.
  const undo: Undo = { at: now.getTime(), jobs };
  return { ...outcome, undo: jobs.length > 0 ? seal(UNDO_PREFIX + JSON.stringify(undo)) : null };
}

export async function undoJobChanges(actor: Actor, input: z.infer<typeof undoInput>, now: Date): Promise<JobChanges> {
  requireRole(actor, "responder");
  const text = unseal(input.undo);
  const undo = text?.startsWith(UNDO_PREFIX) ? (JSON.parse(text.slice(UNDO_PREFIX.length)) as Undo) : null;
  if (!undo || now.getTime() - undo.at > UNDO_LASTS_MS) throw new Problem("out_of_date", refusal("cannotUndo"));
  const outcome = await forEachJob(undo.jobs.toReversed(), actor, now, async (locked, { id, done }) => {
    if (locked.job.id !== id) throw new Problem("out_of_date", refusal("changedSince"));
    await undoChange(locked, done, new Date(undo.at), input.reason ?? jobList.outcome.undoReason);
    return true;
  });
  return { ...outcome, undo: null };
}
