// Airflow keeps one DAG run, and counts the tries of each task. Here those become attempts, one after another: a new one
// begins when a task is tried a second time, or when a run that had ended is cleared. A try belongs to the attempt in
// which it ends, so no attempt changes once the next has begun.
import { groupBy } from "@/lib/base/collections";
import type { StageState } from "@/lib/rules/decision/report";
import { withDownstream } from "@/lib/rules/decision/stage-graph";
import { doneInstances, instancesByStage, stagesOfRun } from "./left-to-do";
import { stageOf, type DagStage } from "./read-dag";
import { isActive, keyOf, keyOfTry, type Snapshot, type Try } from "./read-run";
import type { Instance } from "./replies";

/** An instance's last try that has ended. */
export interface EndedTry extends Try {
  /** The attempt that it belongs to. */
  attempt: number;
}

export interface Attempt {
  number: number;
  startedAt: number;
  endedAt: number | null;
  /** The DAG run's `queued_at`, which clearing a run that has ended sets anew. */
  queuedAt: number | null;
  status: "running" | "succeeded" | "failed" | "unknown";
  /** A stage has no state while it waits for its turn. */
  stages: (DagStage & { state?: StageState })[];
  tries: EndedTry[];
}

const isOver = (state: StageState | undefined): boolean =>
  state === "succeeded" || state === "reused" || state === "not_needed";

/** What is known of one stage in one attempt. */
interface StageFacts {
  instances: Instance[];
  /** Its tries that ended in this attempt. */
  own: Try[];
  /** Each of its instances has had a good try, or needs none. */
  isComplete: boolean;
  hasSucceeded: boolean;
  isRunning: boolean;
}

function factsOf(
  snapshot: Snapshot,
  { number, tries }: Pick<Attempt, "number" | "tries">,
  running: Try[],
  done: Set<Instance>,
): (stage: string) => StageFacts {
  const byStage = instancesByStage(snapshot);
  const triesByStage = groupBy(tries, ({ taskId }) => stageOf(snapshot.shape, taskId));
  const lastTries = new Map(tries.map((each) => [keyOfTry(each), each]));
  const runningKeys = new Set(running.map(keyOfTry));
  const isSettled = (each: Instance): boolean => {
    const last = lastTries.get(keyOf(each));
    if (runningKeys.has(keyOf(each))) return false;
    if (last?.state === "failed") return done.has(each) && last.number === each.try_number;
    return !!last || (each.state === "skipped" && done.has(each));
  };
  return (stage) => {
    const [instances, all] = [byStage.get(stage) ?? [], triesByStage.get(stage) ?? []];
    return {
      instances,
      own: all.filter(({ attempt }) => attempt === number),
      isComplete: instances.every(isSettled),
      hasSucceeded:
        all.some(({ state }) => state === "succeeded") || instances.some(({ state }) => state === "success"),
      isRunning: instances.some((each) => runningKeys.has(keyOf(each))),
    };
  };
}

const hasFailed = ({ state }: { state: string | null }): boolean => state === "failed";
const outcomeOf = ({ own }: StageFacts): StageState =>
  own.some(({ state }) => state === "succeeded") ? "succeeded" : "not_needed";

/** In the latest attempt, which shows the DAG run as it is. */
function presentState(facts: StageFacts, done: Set<Instance>, number: number, active: boolean): StageState | undefined {
  const { instances, own, isComplete, isRunning } = facts;
  if (isRunning) return "running";
  if (own.some(hasFailed) || instances.some(hasFailed)) return "failed";
  if (own.length > 0) return isComplete ? outcomeOf(facts) : active ? "running" : "failed";
  if (!instances.every((each) => done.has(each))) return active ? undefined : "skipped";
  if (!instances.some(({ state }) => state === "success")) return "not_needed";
  // It was only marked as success, unless an earlier attempt ran it. The rules look for that attempt.
  return number > 1 ? "reused" : "skipped";
}

/** Ends an attempt because `retried` is tried again. A stage that is half-way takes its tries along to the next. */
function endEarly(
  snapshot: Snapshot,
  attempt: Attempt,
  running: Try[],
  retried: string,
  at: number,
): [Attempt, Attempt] {
  const about = factsOf(snapshot, attempt, running, doneInstances(snapshot, attempt.tries));
  const graph = stagesOfRun(snapshot);
  const isBroken = (stage: string, { own, isComplete } = about(stage)): boolean =>
    own.some(hasFailed) || (stage === retried && !isComplete);
  const failed = graph.map(({ name }) => name).filter((stage) => isBroken(stage));
  const heldUp = new Set(withDownstream(graph, failed));
  const stateOf = (stage: string, facts = about(stage)): StageState => {
    if (failed.includes(stage)) return "failed";
    if (facts.isComplete && facts.own.length > 0) return outcomeOf(facts);
    if (!facts.isComplete || heldUp.has(stage)) return "skipped";
    return facts.hasSucceeded ? "reused" : "not_needed";
  };
  const stages = graph.map((stage) => ({ ...stage, state: stateOf(stage.name) }));
  const halfWay = new Set(stages.filter(({ state }) => state === "skipped").map(({ name }) => name));
  const number = attempt.number + 1;
  const tries = attempt.tries.map((each) =>
    each.attempt === attempt.number && halfWay.has(stageOf(snapshot.shape, each.taskId))
      ? { ...each, attempt: number }
      : each,
  );
  const status = stages.every(({ state }) => isOver(state)) ? "succeeded" : "failed";
  const endedAt = Math.max(attempt.startedAt, at - 1);
  return [
    { ...attempt, status, stages, tries, endedAt },
    { ...attempt, number, tries, startedAt: endedAt + 1 },
  ];
}

export function nextAttempt({ run, tries }: Snapshot, last: Attempt | undefined): Attempt {
  const times = [run.queued_at ?? run.start_date ?? run.run_after, ...tries.map(({ beganAt }) => beganAt)];
  const startedAt = Math.max(
    (last?.endedAt ?? last?.startedAt ?? 0) + 1,
    times.reduce((a, b) => Math.min(a, b)),
  );
  const [number, queuedAt] = [(last?.number ?? 0) + 1, run.queued_at];
  return { number, startedAt, endedAt: null, queuedAt, status: "running", stages: [], tries: last?.tries ?? [] };
}

function present(snapshot: Snapshot, attempt: Attempt, running: Try[]): Attempt {
  const [{ run }, active, done] = [snapshot, isActive(snapshot), doneInstances(snapshot, attempt.tries)];
  const about = factsOf(snapshot, attempt, running, done);
  const stages = stagesOfRun(snapshot).map((stage) => ({
    ...stage,
    state: presentState(about(stage.name), done, attempt.number, active),
  }));
  // Airflow judges a run by its last tasks alone, so its success can hide a failure.
  const succeeded = run.state === "success" && stages.every(({ state }) => isOver(state));
  const status = active ? "running" : succeeded ? "succeeded" : "failed";
  const endedAt = active ? null : Math.max(attempt.startedAt, run.end_date ?? 0);
  return { ...attempt, queuedAt: run.queued_at, status, stages, endedAt };
}

/** Marking a task or a run as failed takes a success back. Marking one as success proves nothing, and changes nothing. */
function withMarkedFailures(snapshot: Snapshot, attempt: Attempt): Attempt {
  if (attempt.status === "unknown") return attempt;
  const byStage = instancesByStage(snapshot);
  const stages = attempt.stages.map((stage) =>
    isOver(stage.state) && byStage.get(stage.name)?.some(hasFailed) ? { ...stage, state: "failed" as const } : stage,
  );
  const isFailed = hasFailed(snapshot.run) || stages.some(({ state }) => state === "failed");
  return { ...attempt, stages, status: isFailed ? "failed" : attempt.status };
}

/** A task was running, and the DAG run that now has the same ID knows nothing of that try. */
export function wasReplaced({ run: { queued_at: queuedAt }, tries }: Snapshot, last: Attempt): boolean {
  const wasRunning = last.status === "running" && last.stages.some(({ state }) => state === "running");
  return wasRunning && queuedAt !== last.queuedAt && tries.every(({ beganAt }) => beganAt >= (queuedAt ?? 0));
}

/** The attempts from `last` on, or only the later ones where it had ended and the run has gone on since. */
export function splitAttempts(snapshot: Snapshot, last: Attempt | undefined): Attempt[] {
  const hadEnded = !!last && last.status !== "running";
  if (hadEnded && !isActive(snapshot) && snapshot.tries.length === 0 && snapshot.run.queued_at === last.queuedAt)
    return [withMarkedFailures(snapshot, last)];

  const events = snapshot.tries
    .flatMap(({ beganAt, ...each }) => [
      { at: beganAt, each, ends: false },
      ...(each.endedAt === null ? [] : [{ at: each.endedAt, each, ends: true }]),
    ])
    .sort((a, b) => a.at - b.at);
  const ended: Attempt[] = [];
  const running = new Set<Try>();
  let attempt = last && !hadEnded ? last : nextAttempt(snapshot, last);
  let lastTries = new Map(attempt.tries.map((each) => [keyOfTry(each), each]));
  const soFar = (): Attempt => ({ ...attempt, tries: [...lastTries.values()] });
  for (const { at, each, ends } of events) {
    if (ends) {
      running.delete(each);
      lastTries.set(keyOfTry(each), { ...each, attempt: attempt.number });
      continue;
    }
    if (lastTries.get(keyOfTry(each))?.attempt === attempt.number) {
      const [over, next] = endEarly(snapshot, soFar(), [...running], stageOf(snapshot.shape, each.taskId), at);
      ended.push(over);
      [attempt, lastTries] = [next, new Map(next.tries.map((tried) => [keyOfTry(tried), tried]))];
    }
    running.add(each);
  }
  return [...ended, present(snapshot, soFar(), [...running])];
}
