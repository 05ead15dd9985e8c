import { asReason, type Statement } from "@/lib/base/statement";
import { fitName } from "@/lib/connectors/framework/fit-name";
import type { PolledRecord } from "@/lib/core/sources/connector";
import type { AttemptEvidence } from "@/lib/protocol/attempts";
import { previousSlot } from "@/lib/rules/schedule/slots";
import { isCron } from "@/lib/rules/schedule/types";
import { isMarked, isoOf, partsOf } from "./attempt-parts";
import { doneInstances, hasOtherStages, instancesByStage, isPartlyDone, rerunOf, undoneSetups } from "./left-to-do";
import { runPage } from "./links";
import { stageOf } from "./read-dag";
import { fingerprintOf, hasTimedOut, isActive, keyOf, keyOfTry, nameOfTry, type Snapshot } from "./read-run";
import type { Instance } from "./replies";
import { listed, say } from "./say";
import { isNearClockChange, isSlot } from "./schedule";
import type { AirflowSettings } from "./settings";
import { nextAttempt, splitAttempts, wasReplaced, type Attempt } from "./split-attempts";

export interface RunRef {
  dagId: string;
  dagRunId: string;
  attempt: Attempt;
  /** The DAG run as it was last read. */
  fingerprint: string;
  place: Pick<PolledRecord, "period" | "scheduledAt" | "orderId" | "follows">;
  timedOut?: true;
}

export type RunEvidence = AttemptEvidence<RunRef>;
export type AttemptRecord = PolledRecord & { evidence: RunEvidence };

/** A DAG run that a resume request triggers is named after it. */
export const ORDER_PREFIX = "resumegate__";
const RUN_ID_LENGTH = 190;

export function runIdOf(dagRunId: string, attempt: number): string {
  return `${fitName(dagRunId, RUN_ID_LENGTH)}${attempt > 1 ? `#${attempt}` : ""}`;
}

/** A run by hand does the work of the latest scheduled time again, so the rules have to see the two together. */
function placeOf({ shape: { schedule }, run }: Snapshot, attempt: number): RunRef["place"] {
  const { dag_run_id: id, run_type: type, run_after: due, data_interval_end: end } = run;
  if (attempt > 1) return { follows: runIdOf(id, attempt - 1) };
  if (id.startsWith(ORDER_PREFIX)) {
    const orderId = fitName(id.slice(ORDER_PREFIX.length), RUN_ID_LENGTH);
    return { orderId, ...(isCron(schedule) && isSlot(schedule, due) && { scheduledAt: isoOf(due) }) };
  }
  if (type === "asset_triggered") return { period: runIdOf(id, 1) };
  const time = end ?? due;
  // A scheduled run keeps its own time, which may be that of an earlier schedule.
  const isBetweenSlots = isCron(schedule) && (type === "manual" || isNearClockChange(schedule, time));
  return { scheduledAt: isoOf((isBetweenSlots && previousSlot(schedule, time)) || time) };
}

function reasonOf({ number, status, stages, tries }: Attempt, timedOut: boolean): Statement | undefined {
  if (status === "unknown") return say("runDeleted");
  if (status !== "failed") return undefined;
  if (timedOut) return say("timedOut");
  const failed = tries.filter(({ attempt, state }) => attempt === number && state === "failed");
  if (failed.length > 0 && failed.every(({ marked }) => marked))
    return say("tasksMarked", { tasks: listed(failed.map(nameOfTry)) });
  const named = (state: string): string[] => stages.filter((each) => each.state === state).map(({ name }) => name);
  if (named("failed").length > 0) return say("tasksFailed", { tasks: listed(named("failed")) });
  return named("skipped").length > 0 ? say("tasksNotRun", { tasks: listed(named("skipped")) }) : say("runFailed");
}

/** It rests on `ref` alone, so it stays the same whatever later happens to the DAG. */
export function recordOf(evidence: RunEvidence): AttemptRecord {
  const { dagRunId, attempt, place, timedOut = false } = evidence.ref;
  const { number, status, startedAt, endedAt, stages } = attempt;
  return {
    runId: runIdOf(dagRunId, number),
    ...place,
    status,
    startedAt: isoOf(startedAt),
    ...(endedAt !== null && { lastSeenAt: isoOf(endedAt) }),
    ...(stages.length > 0 && {
      stages: stages.map(({ name, needs }) => ({ name, kind: "save" as const, needs })),
      stageStates: Object.fromEntries(stages.flatMap(({ name, state }) => (state ? [[name, state]] : []))),
    }),
    ...asReason(reasonOf(attempt, timedOut)),
    evidence,
  };
}

function originOf({ run }: Snapshot, { number }: Attempt): Statement | false {
  if (number > 1) return say("laterAttempt", { number });
  if (run.run_type === "backfill") return say("backfill");
  if (run.run_type === "asset_triggered") return say("byAsset");
  if (run.run_type !== "manual" || run.dag_run_id.startsWith(ORDER_PREFIX)) return false;
  return run.triggering_user_name ? say("byPerson", { name: run.triggering_user_name }) : say("byHand");
}

/** What a person has to know before answering for a DAG run that has ended. */
function notesOnEnd(snapshot: Snapshot, attempt: Attempt, done: Set<Instance>): (Statement | false)[] {
  const { shape, run, instances } = snapshot;
  const lastTries = new Map(attempt.tries.map((each) => [keyOfTry(each), each]));
  const marked = instances.filter((each) => isMarked(each, lastTries.get(keyOf(each))));
  const markedStages = [...new Set(marked.map(({ task_id }) => stageOf(shape, task_id)))];
  const setups = undoneSetups(snapshot, done);
  const partly = [...instancesByStage(snapshot)].filter(([, ofStage]) => isPartlyDone(ofStage, done));
  const isStopped = attempt.status === "failed";
  return [
    marked.length > 0 && say("marked", { tasks: listed(markedStages) }),
    run.state === "success" && instances.some(({ state }) => state === "failed") && say("successHidesFailure"),
    ...partly.map(([task, ofStage]) => {
      const left = ofStage.filter((each) => !done.has(each)).length;
      return say("partlyDone", { task, left, all: ofStage.length });
    }),
    setups.length > 0 && say("setupUndone", { tasks: listed(setups) }),
    isStopped && hasOtherStages(shape, attempt.stages) && say("dagChanged"),
    isStopped && !!run.bundle_version && say("pinnedVersion", { version: run.bundle_version }),
  ];
}

type Outlook = Pick<RunEvidence, "willRetry" | "reruns" | "partlyKept"> & { notes: (Statement | false)[] };

function outlookOf(snapshot: Snapshot, attempt: Attempt): Outlook {
  if (isActive(snapshot)) {
    const waiting = snapshot.instances.filter(({ state }) => state === "up_for_retry").map(({ task_id }) => task_id);
    const willRetry = waiting.length > 0;
    return { willRetry, notes: [willRetry && say("willRetry", { tasks: listed([...new Set(waiting)]) })] };
  }
  const done = doneInstances(snapshot, attempt.tries);
  const reruns = hasOtherStages(snapshot.shape, attempt.stages) ? [] : [rerunOf(snapshot, done)];
  const partlyKept = [...instancesByStage(snapshot)].flatMap(([stage, each]) =>
    isPartlyDone(each, done) ? stage : [],
  );
  return { reruns, ...(partlyKept.length > 0 && { partlyKept }), notes: notesOnEnd(snapshot, attempt, done) };
}

function refOf(snapshot: Snapshot, attempt: Attempt, last: RunRef | undefined): RunRef {
  const known = attempt.number === last?.attempt.number ? last : undefined;
  return {
    dagId: snapshot.run.dag_id,
    dagRunId: snapshot.run.dag_run_id,
    attempt,
    fingerprint: fingerprintOf(snapshot),
    place: known?.place ?? placeOf(snapshot, attempt.number),
  };
}

/** What it did is unknown, unless its end had been read. */
export function deletedRecord({ name, parts, ref }: RunEvidence): AttemptRecord {
  const attempt = ref.attempt.status === "running" ? { ...ref.attempt, status: "unknown" as const } : ref.attempt;
  return recordOf({ name, parts, notes: [say("runDeleted")], ref: { ...ref, attempt } });
}

/** An empty list is no proof that nothing ran. The attempt stays open, in case the next reply has its tasks. */
function recordWithoutTasks(
  settings: AirflowSettings,
  snapshot: Snapshot,
  last: RunEvidence | undefined,
): AttemptRecord {
  const { run } = snapshot;
  const ref = last?.ref ?? refOf(snapshot, nextAttempt(snapshot, undefined), undefined);
  const why = say("noTasks");
  const record = recordOf({
    name: run.dag_run_id,
    url: runPage(settings, run),
    parts: last?.parts ?? [],
    notes: [why],
    ref,
  });
  return record.status === "running" ? { ...record, status: "unknown", ...asReason(why) } : record;
}

/** The records of the attempts that are new or may have changed since `last`, oldest first. */
export function recordsOf(
  settings: AirflowSettings,
  snapshot: Snapshot,
  last: RunEvidence | undefined,
): AttemptRecord[] {
  const { run, instances } = snapshot;
  if (instances.length === 0) return [recordWithoutTasks(settings, snapshot, last)];
  if (last && wasReplaced(snapshot, last.ref.attempt)) {
    const deleted = deletedRecord(last);
    return [deleted, ...recordsOf(settings, snapshot, deleted.evidence)];
  }
  const attempts = splitAttempts(snapshot, last?.ref.attempt);
  return attempts.map((attempt) => {
    const isLatest = attempt === attempts.at(-1);
    const hadEnded = attempt.number === last?.ref.attempt.number && last.ref.attempt.status !== "running";
    const timedOut = hadEnded ? last.ref.timedOut : isLatest && hasTimedOut(snapshot);
    const origin = originOf(snapshot, attempt);
    const { notes, ...outlook } = isLatest ? outlookOf(snapshot, attempt) : { notes: [] };
    return recordOf({
      name: run.dag_run_id,
      url: runPage(settings, run),
      parts: partsOf(settings, snapshot, attempt, isLatest),
      notes: [origin, ...notes].filter((note) => !!note),
      ...outlook,
      ref: { ...refOf(snapshot, attempt, last?.ref), ...(timedOut && { timedOut }) },
    });
  });
}
