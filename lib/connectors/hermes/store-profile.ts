import { isDeepStrictEqual } from "node:util";
import { groupBy } from "@/lib/base/collections";
import type { Job } from "@/lib/core/jobs/job";
import { storeRecords } from "@/lib/core/records/store-records";
import { evidenceOf, saveEvidence } from "@/lib/core/sources/evidence";
import { lockJobsOf } from "@/lib/core/sources/lock-source";
import { announce } from "@/lib/platform/database/changes";
import { read } from "@/lib/platform/database/database";
import type { HermesAttempt, HermesJob, HermesSync, SyncReceipt } from "@/lib/protocol/hermes/sync-schema";
import type { AttemptEvidence, JobEvidence } from "@/lib/protocol/hermes/views";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { readAttempt } from "./attempt-record";
import { mirrorJob, type SyncContext } from "./mirror-job";
import { placeAttempts } from "./place-attempts";

interface JobNews {
  records: RunRecord[];
  evidence: Parameters<typeof saveEvidence>[1];
  warning?: string;
}

/** What is left to say of a job that Hermes has forgotten altogether. */
function gone(before: JobEvidence): HermesJob {
  return {
    ...before,
    pendingRetry: undefined,
    listed: false,
    schedule: null,
    paused: false,
    nextRunAt: null,
    findings: null,
  };
}

async function newsOf(
  context: SyncContext,
  sent: HermesJob | undefined,
  attempts: HermesAttempt[],
  linked: Job | undefined,
): Promise<JobNews> {
  const { tx, sync, now } = context;
  const ids = attempts.map(({ id }) => id);
  const stored = linked && (await evidenceOf(linked.id, ids));
  const before = (stored?.job ?? null) as JobEvidence | null;
  const found = sent ?? (before && gone(before));
  if (!found) return { records: [], evidence: [] };

  const { job, evidence, warning } = await mirrorJob(
    context,
    found,
    attempts,
    linked && { job: linked, evidence: before },
  );
  const news: JobNews = { records: [], evidence: [], warning };
  if (!isDeepStrictEqual(before, JSON.parse(JSON.stringify(evidence)))) news.evidence.push({ jobId: job.id, evidence });

  // A source that was removed and has come back finds its jobs again, with all that was known of their attempts.
  const { runs } = stored ?? (await evidenceOf(job.id, ids));
  const knownAttempts = new Map(Object.entries(runs) as [string, AttemptEvidence][]);
  const readAt = Date.parse(sync.readAt);
  const clocks = {
    nextRunAt: before?.nextRunAt ?? null,
    pendingRetry: before?.pendingRetry,
    skew: now.getTime() - readAt,
  };
  const fresh = attempts.filter(({ id }) => !knownAttempts.has(id));
  const placements = await placeAttempts(tx, job, fresh, clocks);
  for (const attempt of attempts) {
    const { id: runId } = attempt;
    const known = knownAttempts.get(runId);
    const placement = placements.get(runId);
    // A resume's attempt is vouched for by its order, so the slot that Hermes stamps it with does not count against it.
    const seen = placement?.orderId ? { ...attempt, scheduledAt: null } : attempt;
    const told = readAttempt(seen, known, { deliver: found.deliver, delivers: evidence.delivers, readAt });
    if (told?.record) news.records.push({ job: job.name, runId, ...placement, ...told.record, host: sync.host });
    if (told && !isDeepStrictEqual(known, told.evidence))
      news.evidence.push({ jobId: job.id, runId, evidence: told.evidence });
  }
  if (news.evidence.length > 0) announce("job", job.name);
  return news;
}

/** The IDs in Hermes of the jobs that a sync has, and of those that it no longer has. */
export async function jobIdsOf(sourceId: string, { jobs }: HermesSync): Promise<string[]> {
  const linked = await read().job.findMany({ where: { sourceId }, select: { sourceKey: true } });
  return [...new Set([...jobs.map(({ id }) => id), ...linked.map(({ sourceKey }) => sourceKey ?? "")])];
}

/** Stores what is new of these jobs of one profile. Its source must be locked. */
export async function storeProfile(context: SyncContext, ids: string[]): Promise<Omit<SyncReceipt, "orders">> {
  const { tx, actor, source, sync, now } = context;
  const jobs = await lockJobsOf(tx, source, { sourceKey: { in: ids } });
  const linked = new Map(jobs.map((job) => [job.sourceKey ?? "", job]));
  const sent = new Map(sync.jobs.filter(({ id }) => ids.includes(id)).map((job) => [job.id, job]));
  const attempts = groupBy(sync.attempts, ({ jobId }) => jobId);

  const news: JobNews[] = [];
  for (const id of ids) news.push(await newsOf(context, sent.get(id), attempts.get(id) ?? [], linked.get(id)));

  const records = news.flatMap((each) => each.records);
  const submission = { actor, records, imported: source.syncedAt === null };
  const [receipt] = records.length > 0 ? await storeRecords(tx, [submission], now) : [];
  await saveEvidence(
    tx,
    news.flatMap((each) => each.evidence),
  );
  return {
    newJobs: [...sent.keys()].filter((id) => !linked.has(id)).length,
    records: receipt?.accepted ?? 0,
    warnings: news.flatMap(({ warning }) => warning ?? []),
  };
}
