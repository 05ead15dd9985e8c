import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Actor, requireJobAccess } from "@/lib/access/actor";
import { audit } from "@/lib/audit/audit";
import { mustGet } from "@/lib/collections";
import { write } from "@/lib/db/database";
import type { Tx } from "@/lib/db/driver";
import { digest } from "@/lib/digest";
import { badInput } from "@/lib/errors";
import { jobKey } from "@/lib/fields";
import { WAYS } from "@/lib/resumes/ways";
import { keepingCalendar } from "@/lib/schedule/types";
import { applyDefinition, checkSchedule, requireLeadToLoosen } from "./apply-definition";
import { type JobInput, type ResumeWay, defaultDefinition } from "./definition";
import { type Job, jobView, openPause, withoutAddress } from "./job";
import { lockOrCreateJobs, saveJobs } from "./lock-jobs";
import { endPauseIfOver, setPause } from "./pause-job";
import { splitTokenChange, withChanges } from "./token-change";
import type { JobView } from "./views";
import { withAddress } from "./webhook-settings";

/** `runner` says that the definition is a host's own, and `apply` that a person asked for it to be sent. */
export const definitionQuery = z.object({
  runner: z.enum(["wrapped", "stages"]).optional(),
  apply: z.stringbool().optional(),
});

/** A definition lifts only a pause that a definition set, and a token's never lifts a person's. */
function mayLiftPause(job: Job, actor: Actor): boolean {
  const origin = openPause(job)?.origin ?? "token";
  return origin === "token" || (origin === "person_definition" && actor.kind === "person");
}

function requireWayOfSource(job: Job, via: ResumeWay): void {
  if (!WAYS[via].needsSource || via === job.sourceWay || via === job.definition.resume.via) return;
  throw badInput({ path: "resume.via", message: `This job is not one that ${via} runs and can resume.` });
}

async function propose(tx: Tx, job: Job, actor: Actor, sent: JobInput, change: JobInput, now: Date): Promise<void> {
  const id = digest(JSON.stringify(change));
  const waiting = job.pendingChange;
  if (Object.keys(change).length === 0) {
    // The job has gone back to what it had, so there is nothing left to decide.
    if (waiting && Object.keys(waiting.change).every((field) => field in sent))
      await saveJobs(tx, Object.assign(job, { pendingChange: null }));
  } else if (id !== waiting?.id) {
    checkSchedule(withChanges(job.definition, change), now);
    await saveJobs(tx, Object.assign(job, { pendingChange: { id, by: actor.name, at: now.toISOString(), change } }));
    await audit(tx, { actor, action: "job.change_proposed", at: now, job: job.name, detail: { change } });
  }
}

/** A person's definition replaces the job's and confirms it. A job token's changes only the fields that it gives. */
export async function defineJob(
  actor: Actor,
  name: string,
  sent: JobInput,
  now: Date,
  { runner }: z.infer<typeof definitionQuery> = {},
): Promise<JobView & { warnings: string[] }> {
  requireJobAccess(actor, name);
  return write(async (tx) => {
    const { jobs, created } = await lockOrCreateJobs(tx, [name], now);
    const job = mustGet(jobs, jobKey(name));
    await endPauseIfOver(tx, job, now);
    if (runner && !job.runner) await saveJobs(tx, Object.assign(job, { runner: { kind: runner } }));
    const current = job.definition;
    const isPerson = actor.kind === "person";
    const warnings: string[] = [];

    if (sent.resume) requireWayOfSource(job, sent.resume.via);
    const input = { ...sent, resume: sent.resume && withAddress(actor, current, sent.resume) };
    if (!isPerson) input.schedule = keepingCalendar(current.schedule, sent.schedule);
    if (input.paused === false && !mayLiftPause(job, actor)) {
      delete input.paused;
      warnings.push("The job stays paused: a person paused it, so a person has to unpause it.");
    }
    // A schedule that is added to an old job expects nothing from before today.
    if (input.schedule && !current.schedule && Date.parse(input.since ?? current.since) === Date.parse(current.since))
      input.since = now.toISOString();
    const { direct, waiting } = isPerson ? { direct: input, waiting: {} } : splitTokenChange(job, input);
    const next = withChanges(isPerson ? { ...defaultDefinition(now), since: current.since } : current, direct);
    checkSchedule(next, now);
    if (isPerson && job.confirmed) requireLeadToLoosen(actor, current, next);

    if (direct.paused !== undefined) {
      // A job that is created paused was never meant to run, from its very first slot.
      const from = created.size > 0 ? Math.min(Date.parse(next.since), now.getTime()) : now.getTime();
      await setPause(
        tx,
        job,
        actor,
        direct.paused ? { from, reason: null, origin: isPerson ? "person_definition" : "token" } : null,
        now,
      );
    }
    if (created.size > 0 || !isDeepStrictEqual(current, next) || (isPerson && !job.confirmed)) {
      job.confirmed ||= isPerson;
      await applyDefinition(tx, job, next, now);
      await audit(tx, {
        actor,
        action: "job.defined",
        at: now,
        job: job.name,
        detail: { definition: withoutAddress(next) },
      });
    }
    if (!isPerson) await propose(tx, job, actor, sent, waiting, now);
    if (Object.keys(waiting).length > 0)
      warnings.push(`The change to ${Object.keys(waiting).join(", ")} waits for a person to accept it.`);
    return { ...jobView(job, actor, now), warnings };
  });
}
