import { read } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { findRows, saveRows } from "@/lib/platform/database/sql";
import type { AttemptEvidence, JobEvidence } from "@/lib/protocol/attempts";
import type { JobSource } from "@/lib/protocol/sources";

const idOf = (jobId: number, runId = ""): string => `${jobId}/${runId}`;

/** About the job where there is no `runId`. It replaces what was there. Mask secrets first. */
export function saveEvidence(tx: Tx, items: { jobId: number; runId?: string; evidence: unknown }[]): Promise<void> {
  const latest = new Map(items.map(({ jobId, runId, evidence }) => [idOf(jobId, runId), JSON.stringify(evidence)]));
  return saveRows(
    tx,
    "SourceEvidence",
    [...latest].map(([id, evidence]) => ({ id, evidence })),
  );
}

export async function evidenceOf(jobId: number, runIds: string[]): Promise<JobSource["evidence"]> {
  const ids = ["", ...runIds].map((runId) => idOf(jobId, runId));
  const rows = await findRows("SourceEvidence", "id", ids);
  const found = new Map(rows.map(({ id, evidence }) => [id, JSON.parse(evidence) as unknown]));
  const runs = runIds.map((runId) => [runId, found.get(idOf(jobId, runId))] as const);
  return {
    job: found.get(idOf(jobId)) ?? null,
    runs: Object.fromEntries(runs.filter(([, each]) => each !== undefined)),
  };
}

export interface StoredAttempt extends AttemptEvidence {
  follows?: string;
  /** Digests of what was last stored of the run, and the times that its last record gave. */
  told: { record: string; evidence: string; at: number; startedAt?: string };
}

/** `definedFrom` is a digest of what the job was last defined from. */
type StoredJob = JobEvidence & { definedFrom: string };

/** For a job whose connector gives evidence with its records. */
export async function attemptsOf(
  jobId: number,
  runIds: string[],
): Promise<{ job: StoredJob | null; attempts: Map<string, StoredAttempt> }> {
  const { job, runs } = await evidenceOf(jobId, runIds);
  return { job: job as StoredJob | null, attempts: new Map(Object.entries(runs as Record<string, StoredAttempt>)) };
}

export async function evidenceOfJobs(jobIds: number[]): Promise<Map<number, JobEvidence>> {
  const rows = await findRows(
    "SourceEvidence",
    "id",
    jobIds.map((jobId) => idOf(jobId)),
  );
  return new Map(rows.map(({ id, evidence }) => [parseInt(id), JSON.parse(evidence) as JobEvidence]));
}

/** A source that is added again goes on from what its jobs had, or it would tell their ended runs anew. */
export async function storedAttempts(
  sourceId: string,
  sourceKey: string,
  runIds: string[],
): Promise<Map<string, AttemptEvidence>> {
  const linkedTo = (sourceId: string | null): Promise<{ id: number } | null> =>
    read().job.findFirst({ where: { sourceId, sourceKey }, select: { id: true }, orderBy: { id: "asc" } });
  const job = (await linkedTo(sourceId)) ?? (await linkedTo(null));
  return job ? (await attemptsOf(job.id, runIds)).attempts : new Map();
}

/** The fields of a run's evidence, in any kind of source, that hold the job's own words. */
const WITHOUT_WORDS = { output: null, error: null, deliveryError: null, nodes: null, parts: null, expired: true };

export const withoutWords = <Evidence extends object>(evidence: Evidence): Evidence => ({
  ...evidence,
  ...WITHOUT_WORDS,
});

/**
 * Takes the words out of these runs' evidence. Its IDs and times stay: they are how a sync knows that it has told of
 * the run, and must not bring it again.
 */
export async function expireEvidence(tx: Tx, runs: { jobId: number; runId: string }[]): Promise<void> {
  const ids = runs.map(({ jobId, runId }) => idOf(jobId, runId));
  const rows = await tx.sourceEvidence.findMany({ where: { id: { in: ids } } });
  await saveRows(
    tx,
    "SourceEvidence",
    rows.map(({ id, evidence }) => ({ id, evidence: JSON.stringify(withoutWords(JSON.parse(evidence) as object)) })),
  );
}
