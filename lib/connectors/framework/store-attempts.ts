import { isDeepStrictEqual } from "node:util";
import { digest } from "@/lib/base/digest";
import { parseInput, isProblem } from "@/lib/base/errors";
import { asReason } from "@/lib/base/statement";
import { scheduleAt, type Job } from "@/lib/core/jobs/job";
import { nameIn } from "@/lib/core/periods/period";
import { findRuns } from "@/lib/core/records/place-records";
import { storeRecords, type Submission } from "@/lib/core/records/store-records";
import type { PolledRecord } from "@/lib/core/sources/connector";
import { attemptsOf, saveEvidence, withoutWords, type StoredAttempt } from "@/lib/core/sources/evidence";
import { announce } from "@/lib/platform/database/changes";
import type { Source, Tx } from "@/lib/platform/database/driver";
import { recordSchema, type RunRecord } from "@/lib/protocol/record-schema";
import { sourceSays } from "@/lib/protocol/source-says";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { isCron } from "@/lib/rules/schedule/types";
import { actorOf, withPersonsKinds } from "./link-job";

/** A connector may give back what it has read of ours. */
const digestOf = (value: object): string => digest(JSON.stringify({ ...value, told: undefined })).slice(0, 16);

function digestsOf({ evidence = null, ...record }: Omit<PolledRecord, "evidence"> & { evidence?: object | null }): {
  record: string;
  evidence: string;
} {
  return { record: digestOf(record), evidence: digestOf({ ...evidence, follows: undefined }) };
}

function needsRecord(job: Job, found: PolledRecord, stored: StoredAttempt | undefined, readAt: Date): boolean {
  if (stored?.told.record !== digestsOf(found).record) return true;
  return found.status === "running" && readAt.getTime() - stored.told.at >= (job.definition.silenceSeconds * 1000) / 3;
}

export function isNews(job: Job, found: PolledRecord, stored: StoredAttempt | undefined, readAt: Date): boolean {
  return needsRecord(job, found, stored, readAt) || stored?.told.evidence !== digestsOf(found).evidence;
}

/** A run that is known keeps its period, also where a person has moved it. */
async function periodOf(job: Job, found: PolledRecord): Promise<string | undefined> {
  const { runId, follows, scheduledAt, period } = found;
  if (!follows && !scheduledAt) return period;
  const known = await findRuns(job, follows ? [runId, follows] : [runId]);
  const run = known.find((each) => each.runId === runId) ?? known[0];
  if (run) return nameIn(run.periodId);
  const slot = Date.parse(scheduledAt ?? "");
  const { schedule, period: rule } = scheduleAt(job, slot);
  return scheduledAt && isCron(schedule) ? periodOfSlot(schedule, rule, slot) : period;
}

/** Left out where they are the job's, so that what a person later says of a stage holds for this run too. */
function ownStages(job: Job, stages: RunRecord["stages"]): RunRecord["stages"] {
  const shapeOf = (list: NonNullable<typeof stages>): unknown[] =>
    list.map((stage) => ({ ...stage, kind: null, repeatSafe: null }));
  if (!stages || isDeepStrictEqual(shapeOf(stages), shapeOf(job.definition.stages))) return undefined;
  return withPersonsKinds(job, stages);
}

/** The cursor moves on, so a run that cannot be stored as it was given is stored as unknown, and is not lost. */
function validRecord(record: RunRecord): RunRecord {
  try {
    return parseInput(recordSchema, record);
  } catch (error) {
    if (!isProblem(error)) throw error;
    const { job, period, runId, lastSeenAt } = record;
    const reason = asReason(sourceSays("notUnderstood", { cause: error.message }));
    return parseInput(recordSchema, { job, period, runId, lastSeenAt, status: "unknown", ...reason });
  }
}

/** Each record has to be later than the last, whatever the two clocks say, and a run has only one start. */
function timesOf(
  found: PolledRecord,
  stored: StoredAttempt | undefined,
  readAt: Date,
): { at: number; startedAt?: string } {
  const at = found.lastSeenAt ? Date.parse(found.lastSeenAt) : readAt.getTime();
  return { at: Math.max(at, (stored?.told.at ?? 0) + 1), startedAt: stored?.told.startedAt ?? found.startedAt };
}

/** On its first sight of a job, a source tells of runs that it had long had. They page nobody. */
function isHistory(source: Source, job: Job, { status, lastSeenAt }: RunRecord): boolean {
  if (!source.syncedAt) return true;
  const longBefore = source.syncedAt.getTime() - source.staleSeconds * 1000;
  return !job.sourceSyncedAt && status !== "running" && Date.parse(lastSeenAt ?? "") < longBefore;
}

/** Stores what is new in one job's records, with their evidence. The job must be locked. */
export async function storeAttempts(
  tx: Tx,
  source: Source,
  job: Job,
  records: PolledRecord[],
  { readAt, now }: { readAt: Date; now: Date },
): Promise<void> {
  const runIds = records.map(({ runId }) => runId);
  const { attempts } = await attemptsOf(job.id, runIds);
  const changed = new Map<string, StoredAttempt>();
  const waiting: Submission[] = [];
  const flush = async (): Promise<unknown> => waiting.length > 0 && storeRecords(tx, waiting.splice(0), now);

  for (const found of records) {
    const { runId, evidence, follows } = found;
    const stored = changed.get(runId) ?? attempts.get(runId);
    const isTold = !needsRecord(job, found, stored, readAt);
    const times = stored && isTold ? stored.told : timesOf(found, stored, readAt);
    if (evidence) {
      const whole = { ...evidence, follows, told: { ...times, ...digestsOf(found) } };
      changed.set(runId, stored?.expired ? withoutWords(whole) : whole);
    }
    if (isTold) continue;
    // A rerun is placed by the run that it follows.
    if (follows) await flush();
    const record = validRecord({
      ...found,
      ...(evidence && { startedAt: times.startedAt, lastSeenAt: new Date(times.at).toISOString() }),
      job: job.name,
      period: await periodOf(job, found),
      stages: ownStages(job, found.stages),
    });
    waiting.push({ actor: actorOf(source), records: [record], imported: isHistory(source, job, record) });
  }
  await flush();
  await saveEvidence(
    tx,
    [...changed].map(([runId, evidence]) => ({ jobId: job.id, runId, evidence })),
  );
  if (changed.size > 0) announce("job", job.name);
}
