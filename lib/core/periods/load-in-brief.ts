import { groupBy, mustGet } from "@/lib/base/collections";
import type { Job } from "@/lib/core/jobs/job";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import type { Report } from "@/lib/rules/decision/report";
import { basisOf, crowdOf, type RestingRuns } from "./crowd";
import { loadPeriods } from "./load-periods";
import { periodId, type Period } from "./period";
import { loadNamedRuns, type StoredRun } from "./stored-runs";

/** A period to load, and what is about to happen to it. */
export interface Wanted {
  id: string;
  /** The runs that will be asked about, or changed. They need not exist. */
  runIds?: string[];
  /** The time of a start that may be refused, which is held against the starts of all runs. */
  refusedAt?: number;
}

/** What one record needs of its period. */
export function wantedFor(id: string, runId: string, { status, refusal, lastSeenAt }: Report, now: Date): Wanted {
  if (status !== "refused") return { id, runIds: [runId] };
  const runIds = refusal?.emptiedOutputOf ? [runId, refusal.emptiedOutputOf] : [runId];
  return { id, runIds, refusedAt: lastSeenAt ? Date.parse(lastSeenAt) : now.getTime() };
}

interface Brief {
  runs: StoredRun[];
  resting: RestingRuns;
}

/** Null unless these few runs are certain to give what all would. */
async function briefOf(job: Job, row: PeriodRecord, wanted: Wanted[], now: number): Promise<Brief | null> {
  const crowd = crowdOf(row);
  if (crowd?.basis !== basisOf(job)) return null;
  // After a change of the job's stages, every run's own have to be pinned.
  if (row.frozenStages || (row.edition ?? 0) < (job.edition ?? 0)) return null;
  const { open, resting } = crowd;
  if (now < resting.from || now > resting.until) return null;
  if (resting.totals.worked > 0 && wanted.some(({ refusedAt = Infinity }) => refusedAt < resting.lastBeganAt))
    return null;

  const named = new Set(wanted.flatMap(({ runIds = [] }) => runIds));
  const runs = await loadNamedRuns(row.id, [...open, ...resting.samples, ...named]);
  return runs.some(({ runId }) => named.has(runId) && !open.includes(runId)) ? null : { runs, resting };
}

/**
 * Like `loadPeriods`, but a crowd may come with only a few of its runs, and then has `resting`. That is enough to judge it
 * at `now`, to add records to the named runs, and to settle it. It is not enough to list its runs, or for a person's verb.
 */
export function loadInBrief(jobs: Iterable<Job>, wanted: Wanted[], now: Date): Promise<Map<string, Period>> {
  const jobById = new Map([...jobs].map((job) => [job.id, job]));
  const byId = groupBy(wanted, ({ id }) => id);
  return loadPeriods(jobById.values(), [...byId.keys()], async (rows) => {
    const briefs = new Map<string, Brief>();
    for (const row of rows.filter(({ crowd }) => crowd)) {
      const brief = await briefOf(mustGet(jobById, row.jobId), row, mustGet(byId, row.id), now.getTime());
      if (brief) briefs.set(row.id, brief);
    }
    return briefs;
  });
}

/** For a start or a run that asks about itself. */
export async function loadForRun(job: Job, name: string, runId: string, now: Date): Promise<Period | undefined> {
  const id = periodId(job, name);
  return (await loadInBrief([job], [{ id, runIds: [runId] }], now)).get(id);
}
