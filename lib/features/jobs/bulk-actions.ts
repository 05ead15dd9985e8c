import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { jobName, label, tagKey } from "@/lib/base/fields";
import { PERIODS_PER_SLICE } from "@/lib/base/slices";
import { statements } from "@/lib/base/statement";
import { applyDefinition } from "@/lib/core/definitions/apply-definition";
import { confirmJob } from "@/lib/core/definitions/confirm-job";
import { personFieldsOf, setFieldOwner } from "@/lib/core/definitions/host-change";
import { safeToRunAgain } from "@/lib/core/definitions/safe-to-run-again";
import { openPause, withoutAddress, type Job, type Pause } from "@/lib/core/jobs/job";
import { findJob, saveJobs } from "@/lib/core/jobs/load-jobs";
import {
  cancelPlannedPause,
  followPauseTimes,
  pauseInput,
  pauseJob,
  pauseTimes,
  setPause,
} from "@/lib/core/jobs/pauses";
import { hasTag } from "@/lib/core/jobs/tags";
import { ranked } from "@/lib/core/periods/by-rank";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { judgeOpenPeriods } from "@/lib/core/periods/judge-again";
import { withFacts } from "@/lib/core/periods/load-periods";
import { settle } from "@/lib/core/periods/settle";
import { reopenAll } from "@/lib/features/decisions/close-period";
import { jobList } from "@/lib/i18n/en/job-list";
import { audit } from "@/lib/platform/audit/audit";
import type { Period as PeriodRecord, Tx } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import { PAGE_SIZES } from "@/lib/protocol/job-list";
import { REPEAT_SAFE_GROUNDS } from "@/lib/rules/decision/stages";
import type { ClosedAs } from "@/lib/rules/decision/types";
import { archiveInput, archiveJob, unarchiveJob } from "./archive";

export const refusal = statements("jobList.refusal", jobList.refusal);

const MOST_JOBS = Math.max(...PAGE_SIZES);
const MOST_TAGS = 20;

const many = z.strictObject({ jobs: z.array(jobName).min(1).max(MOST_JOBS) });

export const jobChangeInput = z.discriminatedUnion("action", [
  many.extend({ action: z.enum(["confirm", "unpause", "unarchive"]) }),
  many.extend({ action: z.literal("pause"), ...pauseInput.shape }),
  many.extend({ action: z.enum(["addTag", "removeTag"]), tag: label(50) }),
  many.extend({ action: z.literal("setOwner"), owner: label(100).nullable() }),
  many.extend({ action: z.literal("markSafe"), ground: z.enum(REPEAT_SAFE_GROUNDS) }),
  many.extend({ action: z.literal("archive"), ...archiveInput.shape }),
]);

export type JobChangeInput = z.infer<typeof jobChangeInput>;

/** What was done to one job, with all that it takes to undo it. */
export interface Done {
  /** `hosts` are the fields whose values were the host's until then. */
  edited?: { before: Partial<JobDefinition>; after: Partial<JobDefinition>; hosts: string[] };
  /** A digest of the definition that was confirmed. */
  confirmed?: string;
  paused?: { from: number; until?: number };
  unpaused?: Pick<Pause, "reason" | "until" | "origin">;
  archived?: true;
  unarchived?: { reason: string };
  /** The change may have closed periods in this way. */
  closedAs?: ClosedAs;
}

export interface LockedJob {
  tx: Tx;
  job: Job;
  actor: Actor;
  now: Date;
}

const digestOf = ({ definition }: Job): string => digest(JSON.stringify(definition));

async function redefine({ tx, job, actor, now }: LockedJob, change: Partial<JobDefinition>): Promise<void> {
  await applyDefinition(tx, job, { ...job.definition, ...change }, now);
  const detail = { definition: withoutAddress(job.definition) };
  await audit(tx, { actor, action: "job.defined", at: now, job: job.name, detail });
}

/** The fields in `owned` become the person's, so that the host's next definition cannot undo the edit. */
async function edit(
  locked: LockedJob,
  after: Partial<JobDefinition>,
  owned = Object.keys(after),
): Promise<Done | null> {
  const { tx, job } = locked;
  const before = Object.fromEntries(Object.entries(job.definition).filter(([field]) => field in after));
  if (isDeepStrictEqual(before, after)) return null;
  const persons = await personFieldsOf(tx, job);
  await setFieldOwner(tx, job, owned, "person");
  await redefine(locked, after);
  return { edited: { before, after, hosts: owned.filter((field) => !persons.includes(field)) } };
}

async function confirm({ job, actor, now }: LockedJob): Promise<Done | null> {
  if (job.confirmed) return null;
  await confirmJob(actor, job.name, now);
  return { confirmed: digestOf(await findJob(job.name)) };
}

/** A pause that is there already is never replaced: its reason and its end are somebody else's decision. */
async function pause({ job, actor, now }: LockedJob, input: z.infer<typeof pauseInput>): Promise<Done | null> {
  const { from, until } = pauseTimes(input, now);
  const existing = from > now.getTime() ? job.plannedPause : openPause(job);
  if (existing) {
    if (existing.from <= from && (existing.until ?? Infinity) >= (until ?? Infinity)) return null;
    throw new Problem("conflict", refusal(existing === job.plannedPause ? "plannedAlready" : "pausedAlready"));
  }
  await pauseJob(actor, job.name, input, now);
  return { paused: { from, until } };
}

/** Null where the job is as asked already. */
export async function changeJob(locked: LockedJob, input: JobChangeInput): Promise<Done | null> {
  const { tx, job, actor, now } = locked;
  const { tags } = job.definition;
  await followPauseTimes(tx, job, now);
  switch (input.action) {
    case "confirm":
      return confirm(locked);
    case "pause":
      return pause(locked, input);
    case "unpause": {
      const open = openPause(job);
      await setPause(tx, job, actor, null, now);
      return open && { unpaused: { reason: open.reason, until: open.until, origin: open.origin } };
    }
    case "addTag":
      if (hasTag(job.definition, input.tag)) return null;
      if (tags.length >= MOST_TAGS) throw new Problem("conflict", refusal("tooManyTags", { most: MOST_TAGS }));
      return edit(locked, { tags: [...tags, input.tag] });
    case "removeTag":
      return edit(locked, { tags: tags.filter((tag) => tagKey(tag) !== tagKey(input.tag)) });
    case "setOwner":
      return edit(locked, { owner: input.owner });
    case "markSafe": {
      const { stages, catchUp } = safeToRunAgain(job.definition, input.ground);
      const edited = await edit(locked, { stages, catchUp }, ["catchUp"]);
      // Unconfirmed, its token could still change the stages that the person has just vouched for.
      const confirmed = await confirm(locked);
      return (edited ?? confirmed) && { ...edited, ...confirmed, closedAs: "superseded" };
    }
    case "archive":
      if (job.archivedAt) return null;
      await archiveJob(actor, job.name, input, now);
      return { archived: true };
    case "unarchive":
      if (!job.archivedAt || !job.archive) return null;
      await unarchiveJob(actor, job.name, now);
      return { unarchived: { reason: job.archive.reason } };
  }
}

/** An undo must not wipe out what somebody has done since. */
function isAsLeft(job: Job, done: Done, at: Date): boolean {
  const { edited, confirmed, paused, unpaused, archived, unarchived } = done;
  const isThatPause = (each: Pause | null): boolean => each?.from === paused?.from && each?.until === paused?.until;
  return (
    isDeepStrictEqual(job.definition, { ...job.definition, ...edited?.after }) &&
    (!confirmed || (job.confirmed && confirmed === digestOf(job))) &&
    (!paused || [openPause(job), job.plannedPause].some(isThatPause)) &&
    (!unpaused || job.pauses.at(-1)?.to === at.getTime()) &&
    (!archived || job.archivedAt?.getTime() === at.getTime()) &&
    (!unarchived || !job.archivedAt)
  );
}

async function unconfirm({ tx, job, actor, now }: LockedJob): Promise<void> {
  await saveJobs(tx, Object.assign(job, { confirmed: false }));
  await audit(tx, { actor, action: "job.unconfirmed", at: now, job: job.name });
  await judgeOpenPeriods(tx, job, now);
}

/** When a change began, and when all its periods had been judged. */
export interface ChangeTimes {
  at: Date;
  until: Date;
}

/** One more than a slice, where there are more. */
function closedByChange({ tx, job }: LockedJob, reason: ClosedAs, { at, until }: ChangeTimes): Promise<PeriodRecord[]> {
  return tx.period.findMany({
    where: { jobId: job.id, ...ranked({ equals: quietRank("closed") }), reason, since: { gte: at, lte: until } },
    take: PERIODS_PER_SLICE + 1,
  });
}

async function reopen({ tx, job, actor, now }: LockedJob, rows: PeriodRecord[], reason: string): Promise<void> {
  const periods = await withFacts([job], rows);
  await reopenAll(periods, actor, reason, now);
  await settle(tx, periods, now);
}

/**
 * `reason` goes on the periods that the change closed, which are reopened. Gives false where it has to be called again
 * for more of those. The job is changed back last, so an undo that was cut off can be repeated.
 */
export async function undoChange(locked: LockedJob, done: Done, times: ChangeTimes, reason: string): Promise<boolean> {
  const { tx, job, actor, now } = locked;
  const { edited, paused, unpaused, unarchived, closedAs } = done;
  await followPauseTimes(tx, job, now);
  if (!isAsLeft(job, done, times.at)) throw new Problem("out_of_date", refusal("changedSince"));
  if (unpaused?.until && unpaused.until <= now.getTime()) throw new Problem("out_of_date", refusal("pauseOver"));
  const closed = closedAs ? await closedByChange(locked, closedAs, times) : [];
  if (closed.length > PERIODS_PER_SLICE) {
    await reopen(locked, closed, reason);
    return false;
  }

  if (edited) {
    await setFieldOwner(tx, job, edited.hosts, "host");
    await redefine(locked, edited.before);
  }
  if (done.confirmed) await unconfirm(locked);
  if (paused && job.plannedPause?.from === paused.from) await cancelPlannedPause(actor, job.name, now);
  else if (paused) await setPause(tx, job, actor, null, now);
  if (unpaused) await setPause(tx, job, actor, { ...unpaused, from: now.getTime() }, now);
  if (done.archived) await unarchiveJob(actor, job.name, now);
  if (unarchived) await archiveJob(actor, job.name, unarchived, now);
  await reopen(locked, closed, reason);
  return true;
}
