import { z } from "zod";
import { Problem, isProblem } from "@/lib/base/errors";
import { jobKey, optionalProse } from "@/lib/base/fields";
import { clockFrom, pacer } from "@/lib/base/slices";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { pauseTimes } from "@/lib/core/jobs/pauses";
import { jobList } from "@/lib/i18n/en/job-list";
import { requireRole } from "@/lib/platform/access/actor";
import { seal, unseal } from "@/lib/platform/access/sealing";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { JobChanges } from "@/lib/protocol/job-changes";
import { awaitBacklog } from "./backlog";
import { changeJob, refusal, undoChange, type Done, type JobChangeInput } from "./bulk-actions";

const UNDO_LASTS_MS = 86_400_000;
/** Sets an undo apart from all else that is sealed. */
const UNDO_PREFIX = "undo of job changes:";

interface Undo {
  at: number;
  /** When the last of the periods had been judged. */
  until: number;
  /** The ID tells a job from a later one of the same name. */
  jobs: { name: string; id: number; done: Done }[];
}

export const undoInput = z.strictObject({
  undo: z.string().meta({ description: "From the answer to the change." }),
  reason: optionalProse().meta({ description: "Noted on the periods that the change closed, as they are reopened." }),
});

interface Outcome<Result> extends Omit<JobChanges, "undo"> {
  results: Result[];
}

/** Each job has a commit of its own, so that a refusal holds back no other job, and records need not wait for them all. */
async function forEachJob<Item extends { name: string }, Result>(
  items: Item[],
  change: (item: Item) => Promise<Result | null>,
): Promise<Outcome<Result>> {
  const outcome: Outcome<Result> = { changed: [], unchanged: [], refused: [], results: [] };
  const blocked: Item[] = [];
  const pace = pacer();
  for (const item of items) {
    await pace();
    try {
      const result = await change(item);
      outcome[result ? "changed" : "unchanged"].push(item.name);
      if (result) outcome.results.push(result);
    } catch (error) {
      if (!isProblem(error)) throw error;
      const { message, statement } = error.errors[0] ?? error;
      outcome.refused.push({ job: item.name, message, statement });
      blocked.push(item);
    }
  }
  if (blocked.length === 0 || outcome.changed.length === 0) return outcome;
  // What blocked a job may have gone since: a job can be archived once the jobs that need it are.
  const again = await forEachJob(blocked, change);
  return {
    changed: [...outcome.changed, ...again.changed],
    unchanged: [...outcome.unchanged, ...again.unchanged],
    refused: again.refused,
    results: [...outcome.results, ...again.results],
  };
}

export async function changeManyJobs(actor: Actor, input: JobChangeInput, now: Date): Promise<JobChanges> {
  requireRole(actor, "responder");
  if (input.action === "pause") pauseTimes(input, now);
  const named = [...new Map(input.jobs.map((name) => [jobKey(name), { name }])).values()];
  const clock = clockFrom(now);
  const { results: jobs, ...outcome } = await forEachJob(named, async ({ name }) => {
    const changed = await write(async (tx) => {
      const job = await lockJob(tx, name);
      const done = await changeJob({ tx, job, actor, now }, input);
      return done && { name: job.name, id: job.id, done };
    });
    if (changed) await awaitBacklog(changed.id, clock);
    return changed;
  });
  // Sealed, because a made-up undo could take any job's confirmation away, and with it the guards on its settings.
  const undo: Undo = { at: now.getTime(), until: clock().getTime(), jobs };
  return { ...outcome, undo: jobs.length > 0 ? seal(UNDO_PREFIX + JSON.stringify(undo)) : null };
}

export async function undoJobChanges(actor: Actor, input: z.infer<typeof undoInput>, now: Date): Promise<JobChanges> {
  requireRole(actor, "responder");
  const text = unseal(input.undo);
  const undo = text?.startsWith(UNDO_PREFIX) ? (JSON.parse(text.slice(UNDO_PREFIX.length)) as Undo) : null;
  if (!undo || now.getTime() - undo.at > UNDO_LASTS_MS) throw new Problem("out_of_date", refusal("cannotUndo"));
  const times = { at: new Date(undo.at), until: new Date(undo.until) };
  const reason = input.reason ?? jobList.outcome.undoReason;
  const clock = clockFrom(now);
  const { changed, unchanged, refused } = await forEachJob(undo.jobs.toReversed(), async ({ name, id, done }) => {
    const slice = async (tx: Tx): Promise<boolean> => {
      const job = await lockJob(tx, name);
      if (job.id !== id) throw new Problem("out_of_date", refusal("changedSince"));
      return undoChange({ tx, job, actor, now: clock() }, done, times, reason);
    };
    const pace = pacer();
    while (!(await write(slice))) await pace();
    await awaitBacklog(id, clock);
    return true;
  });
  return { changed, unchanged, refused, undo: null };
}
