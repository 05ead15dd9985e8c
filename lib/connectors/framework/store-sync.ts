import { because, storedCause } from "@/lib/base/cause";
import { storable } from "@/lib/base/fields";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { PERIODS_PER_SLICE } from "@/lib/base/slices";
import { mapTexts, type Phrase } from "@/lib/base/statement";
import type { Job } from "@/lib/core/jobs/job";
import { ranked } from "@/lib/core/periods/by-rank";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { catchUp } from "@/lib/core/periods/expect-starts";
import { withFacts } from "@/lib/core/periods/load-periods";
import { settle } from "@/lib/core/periods/settle";
import { holdJobsOf, lockJobsOf, lockSource } from "@/lib/core/sources/lock-source";
import { tellDown, tellRecovered } from "@/lib/features/alerts/source-alerts";
import { announce } from "@/lib/platform/database/changes";
import { write } from "@/lib/platform/database/database";
import type { Tx, Source } from "@/lib/platform/database/driver";
import { isCron } from "@/lib/rules/schedule/types";

/** Judges all that has waited for word from these jobs' source. The jobs must be locked. */
export async function lookAgain(tx: Tx, jobs: Job[], now: Date, options: { history: boolean }): Promise<void> {
  for (const job of jobs) {
    const { schedule } = job.definition;
    if (schedule && !isCron(schedule)) job.nextLookAt ??= now;
    await catchUp(tx, job, now, options);
  }
  const where = {
    jobId: { in: jobs.map(({ id }) => id) },
    ...ranked({ lt: quietRank("paused") }),
    reason: { in: ["within_grace", "running", "source_silent"] },
  };
  const rows = await tx.period.findMany({ where, take: PERIODS_PER_SLICE + 1 });
  // The watcher takes so many at its next pass, and whoever opens one before that has it judged first.
  if (rows.length > PERIODS_PER_SLICE) await tx.period.updateMany({ where, data: { nextLookAt: now } });
  else await settle(tx, await withFacts(jobs, rows), now);
}

const FAULT_LENGTH = 500;

const clean = (text: string): string => storable(maskSecrets(text).slice(0, FAULT_LENGTH));

function storedFault(phrase: Phrase | null): Pick<Source, "fault" | "statement"> {
  const { cause, statement } = storedCause(
    phrase ? because(typeof phrase === "string" ? clean(phrase) : mapTexts(phrase, clean)) : null,
  );
  return { fault: cause, statement };
}

export interface GoodSync {
  /** When the reading began: every run that had started by then is in it. */
  readAt: Date;
  /** Kept as it is, unless given. */
  cursor?: unknown;
  /** It was read in full, and is itself in trouble, as with a scheduler that has stopped. */
  fault?: Phrase | null;
  /** Jobs that could not be read, by their IDs in the source. Their slots stay unknown. */
  unreadKeys?: string[];
}

/** Stores a complete reading: `store` links the jobs and adds the records, and only then do missing runs count as missed. */
export function storeSync<Result>(
  id: string,
  { readAt, cursor, fault = null, unreadKeys = [] }: GoodSync,
  now: Date,
  store: (tx: Tx, source: Source) => Promise<Result>,
): Promise<Result> {
  return write(async (tx) => {
    const before = await lockSource(tx, id);
    const first = before.syncedAt === null;
    const syncedAt = new Date(Math.max(Math.min(readAt.getTime(), now.getTime()), before.syncedAt?.getTime() ?? 0));
    const staleAt = new Date(now.getTime() + before.staleSeconds * 1000);
    const wasRead = { sourceId: id, sourceKey: { notIn: unreadKeys } };

    await holdJobsOf(tx, before);
    // First, or a run that this sync shows to be alive would be judged by the outage that it ends.
    await tx.job.updateMany({ where: wasRead, data: { sourceStaleAt: staleAt } });
    const result = await store(tx, { ...before, staleAt });
    await tx.job.updateMany({ where: wasRead, data: { sourceSyncedAt: syncedAt } });
    const source = await tx.source.update({
      where: { id },
      data: {
        syncedAt,
        staleAt,
        failedAt: null,
        ...storedFault(fault),
        bookmark: JSON.stringify(cursor),
      },
    });
    const jobs = await lockJobsOf(tx, source);
    const readJobs = jobs.filter(({ sourceKey }) => !unreadKeys.includes(sourceKey ?? ""));
    await lookAgain(tx, readJobs, now, { history: first });

    if (!fault) await tellRecovered(tx, source, "recovered", now);
    else if (!first) await tellDown(tx, source, now);
    if (first || before.fault !== source.fault || before.staleAt < now)
      for (const { name } of [source, ...jobs]) announce("job", name);
    return result;
  });
}

/** Stores a part of a long reading. It moves no cursor, and shows of no run that it is missing. */
export function storePart<Result>(id: string, store: (tx: Tx, source: Source) => Promise<Result>): Promise<Result> {
  return write(async (tx) => {
    const source = await lockSource(tx, id);
    await holdJobsOf(tx, source);
    return store(tx, source);
  });
}

/** `fault` is shown to viewers, so it holds no address. People are told once the source has gone stale. */
export function noteFailedSync(id: string, fault: Phrase, now: Date): Promise<void> {
  return write(async (tx) => {
    const before = await lockSource(tx, id);
    const source = await tx.source.update({ where: { id }, data: { failedAt: now, ...storedFault(fault) } });
    if (before.failedAt && before.fault === source.fault) return;
    for (const { name } of [source, ...(await lockJobsOf(tx, source))]) announce("job", name);
  });
}
