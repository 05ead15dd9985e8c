import { chunks } from "@/lib/base/collections";
import { digest } from "@/lib/base/digest";
import { isProblem, parseInput } from "@/lib/base/errors";
import { jobName } from "@/lib/base/fields";
import { maskFields } from "@/lib/base/mask-secrets";
import { PERIODS_PER_SLICE, pacer } from "@/lib/base/slices";
import type { Phrase } from "@/lib/base/statement";
import { jobFromRow, openPause, type Job } from "@/lib/core/jobs/job";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import type { PolledJob } from "@/lib/core/sources/connector";
import { attemptsOf, saveEvidence } from "@/lib/core/sources/evidence";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { announce } from "@/lib/platform/database/changes";
import { read } from "@/lib/platform/database/database";
import type { Source } from "@/lib/platform/database/driver";
import { jobInput } from "@/lib/protocol/job-definition";
import { actorOf, jobFor, linkJob, withPersonsKinds } from "./link-job";
import { isNews, storeAttempts } from "./store-attempts";
import { storePart } from "./store-sync";

/** What defining the job rests on. While that stays the same, defining it again would change nothing. */
function definedFrom({ way, definition, evidence }: PolledJob, job: Job): string {
  return digest(JSON.stringify([way, definition, evidence, job.definition, job.confirmed, !openPause(job)]));
}

function define(source: Source, found: PolledJob): Promise<Job> {
  const { stages, ...rest } = parseInput(jobInput, found.definition);
  const name = parseInput(jobName, found.name);
  return storePart(source.id, async (tx, locked) => {
    const current = await jobFor(tx, locked, { ...found, name }, actorOf(source), new Date());
    // Also where its source was removed and has been added again. A new job's kinds are only the default ones.
    const isKnown = current.sourceKey === found.key;
    const definition = { ...rest, ...(stages && { stages: isKnown ? withPersonsKinds(current, stages) : stages }) };
    const job = await linkJob(tx, locked, { ...found, name, definition }, actorOf(source), new Date());
    if (!found.evidence) return job;
    await saveEvidence(tx, [{ jobId: job.id, evidence: { ...found.evidence, definedFrom: definedFrom(found, job) } }]);
    announce("job", job.name);
    return job;
  });
}

export interface StoredJobs {
  /** Those that are linked, and of which this reading says nothing. */
  unreadKeys: string[];
  fault: Phrase | null;
}

/**
 * Stores what has changed, one job at a time, so that a reading of hundreds holds nobody up. A job whose definition is
 * not valid keeps the one that it has, and its runs are still stored.
 */
export async function storeJobs(source: Source, listed: PolledJob[], readAt: Date): Promise<StoredJobs> {
  const rows = await read().job.findMany({ where: { sourceId: source.id } });
  const unread = new Map(rows.map((row) => [row.sourceKey ?? "", row]));
  const unfit: { job: string; cause: Phrase }[] = [];
  const pace = pacer();
  for (const unmasked of listed) {
    await pace();
    const found = maskFields(unmasked);
    const row = unread.get(found.key);
    unread.delete(found.key);
    let job = row && jobFromRow(row);
    const runIds = found.records.map(({ runId }) => runId);
    const stored = job && (await attemptsOf(job.id, runIds));
    try {
      if (!job || stored?.job?.definedFrom !== definedFrom(found, job)) job = await define(source, found);
    } catch (error) {
      if (!isProblem(error, "bad_input") && !isProblem(error, "conflict")) throw error;
      unfit.push({ job: found.name, cause: error.errors[0]?.statement ?? error.statement });
    }
    const linked = job;
    if (!linked) continue;
    const news = found.records.filter((record) => isNews(linked, record, stored?.attempts.get(record.runId), readAt));
    for (const some of chunks(news, PERIODS_PER_SLICE)) {
      await storePart(source.id, async (tx) =>
        storeAttempts(tx, source, await lockJob(tx, linked.name), some, { readAt, now: new Date() }),
      );
      await pace();
    }
  }
  const [first] = unfit;
  const others = unfit.length - 1;
  return {
    unreadKeys: [...unread.keys()],
    fault: first ? sourceError(others > 0 ? "unfitJobs" : "unfitJob", { ...first, others }) : null,
  };
}
