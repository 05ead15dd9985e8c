import { actsOf, type ActOf } from "./acts";
import type { RefusalCause } from "./report";
import {
  isStopped,
  type JudgedRun,
  type NeededPeriod,
  type PeriodFacts,
  type Standing,
  type State,
  type Verdict,
} from "./types";

// What the periods that a period needs mean for its start, its verdict and its gate.

const CLOCKS_AGREE_MS = 60_000;
/** A waiting start asks again well within this. */
const ASKS_AGAIN_MS = 30_000;
const UPSTREAM_CAUSES: RefusalCause[] = ["upstream_stopped", "upstream_skipped", "upstream_not_done"];

export function needing({ upstream = [] }: Pick<PeriodFacts, "upstream">, ...standings: Standing[]): NeededPeriod[] {
  return upstream.filter(({ standing }) => standings.includes(standing));
}

export function standingOf(
  verdict: Verdict | null,
  { hadStopped = false, planned = false, mayPass = false } = {},
): Standing {
  if (!verdict || verdict.reason === "no_runs") return "absent";
  const { state, reason } = verdict;
  if (isStopped(state) && (planned || !mayPass)) return planned ? "recovering" : "stopped";
  if (state === "paused" || reason === "skipped") return "skipped";
  if (state === "ok" || state === "closed") return "done";
  return state === "resuming" || hadStopped ? "recovering" : "under_way";
}

interface Finished {
  runs: JudgedRun[];
  deciding: JudgedRun | null;
  closure: ActOf<"closure"> | null;
}

/**
 * From when a finished period's result was there. `cameInOrder`: its end was on record before the run that needs it was.
 * `endIsUnknown`: it was imported with no time for its end, so when it was heard of says nothing.
 */
export function readiness(
  { runs, deciding, closure }: Finished,
  { cameInOrder, endIsUnknown }: Record<"cameInOrder" | "endIsUnknown", boolean>,
): Pick<NeededPeriod, "readyAt" | "doneBy"> {
  // Closing as done finds that the work was there all along.
  if (closure && closure.as !== "done") return { readyAt: closure.at, doneBy: `closure ${closure.at}` };
  if (!deciding || !runs.includes(deciding)) return { readyAt: 0, doneBy: "" };
  const { runId, startedAt, heardAt } = deciding;
  if (endIsUnknown) return { readyAt: startedAt ?? 0, doneBy: runId };
  const isFirstTry = deciding.orderId === null && runs.filter(({ status }) => status !== "refused").length === 1;
  // On an ordinary night one job follows another closely, and two hosts' clocks can put its start before the other's end.
  return { readyAt: isFirstTry && cameInOrder ? heardAt - CLOCKS_AGREE_MS : heardAt, doneBy: runId };
}

export function wasHeld(runs: JudgedRun[]): boolean {
  return runs.some(({ refusal }) => refusal && UPSTREAM_CAUSES.includes(refusal.cause));
}

/** Until when a period with no run may still get one by itself, because of what it needs or of a start that waits. */
export function waitsUntil(facts: PeriodFacts, refused: JudgedRun[]): number | null {
  const { job, dueAt, upstream = [] } = facts;
  const waiter = refused.findLast(({ refusal }) => refusal?.waits);
  const from = waiter?.heardAt ?? (refused.length === 0 && upstream.length > 0 ? dueAt : null);
  if (from === null) return null;
  const end = from + (job.waitSeconds ?? 0) * 1000;
  if (upstream.some(({ standing }) => standing !== "done")) return end;
  // One that waits for its own job may be let through at its last ask.
  if (waiter && !wasHeld([waiter])) return end + ASKS_AGAIN_MS;
  // A job that its upstream starts gets its grace from that one's end. After a stop, nothing starts it.
  if (!waiter && upstream.some(({ hadStopped }) => hadStopped)) return null;
  const freedAt = Math.max(from, ...upstream.map(({ doneSeenAt = 0 }) => doneSeenAt));
  const grace = job.graceSeconds * 1000;
  return freedAt > end ? end : freedAt + (waiter ? Math.max(grace, ASKS_AGAIN_MS) : grace);
}

/** For a period with no run. `plain` is its verdict if it needed nothing. */
export function behindUpstream(facts: PeriodFacts, refused: JudgedRun[], plain: Verdict, now: number): Verdict {
  const isHeld = wasHeld(refused) || refused.some(({ refusal }) => refusal?.waits);
  const replaceable: State[] = isHeld ? ["not_started", "due", "closed"] : ["not_started"];
  if (!replaceable.includes(plain.state)) return plain;
  // Another refusal is a stop whatever becomes of the upstream.
  if (refused.some((run) => run.refusal?.dropped && !wasHeld([run]))) return plain;

  const stop = (reason: Verdict["reason"]): Verdict => ({ state: "not_started", reason });
  if (needing(facts, "stopped", "recovering").length > 0) return stop("upstream_stopped");
  if (needing(facts, "skipped").length > 0) return stop("upstream_skipped");
  if (now <= (waitsUntil(facts, refused) ?? -Infinity)) return { state: "due", reason: "waiting" };
  if (!wasHeld(refused)) return isHeld ? stop("start_refused") : plain;
  return stop(needing(facts, "under_way", "absent").length > 0 ? "upstream_late" : "upstream_done");
}

/** When the period's result was begun from its input. A run that reused a stage has an earlier run's input. */
function inputReadAt({ runs: stored, orders }: PeriodFacts, { runId, beganAt, orderId }: JudgedRun): number {
  const { refusal, seen } = stored.find((run) => run.runId === runId)?.fold ?? {};
  const afterWaiting = refusal?.value.why?.waits ? seen?.first : undefined;
  return Math.max(beganAt, afterWaiting ?? 0, orders.find(({ id }) => id === orderId)?.issuedAt ?? 0);
}

/** Whether what it needs was done again after a person closed it as done. */
export function outdatesClosure(facts: PeriodFacts, closure: ActOf<"closure">): boolean {
  const isFinished = closure.as === "done" || closure.as === "by_hand";
  return isFinished && needing(facts, "done").some(({ readyAt = 0 }) => readyAt > closure.at);
}

/** For a period whose runs say that it is done: whether they worked without the result that is there now. */
export function hasStaleInput(facts: PeriodFacts, runs: JudgedRun[]): boolean {
  const reader = runs.findLast(({ status, reused }) => status !== "refused" && reused.length === 0);
  if (!facts.upstream || !reader) return false;
  const order = facts.orders.find(({ id }) => id === reader.orderId);
  const isVouchedFor = actsOf(facts.acts, "answer").some(
    ({ item, answer, version }) => item === "upstream_ready" && answer === "yes" && version === order?.version,
  );
  const readAt = inputReadAt(facts, reader);
  return facts.upstream.some(({ standing, readyAt = 0, unwatched, polls, hadStopped, redone }) => {
    if (polls && !hadStopped && !redone && standing !== "skipped") return false;
    if (standing === "done") return readyAt > readAt;
    return standing === "absent" || standing === "skipped" ? !isVouchedFor && !unwatched : true;
  });
}

/** Why a start may not run yet, and whether that may change by itself. */
export function upstreamRefusal(
  facts: PeriodFacts,
): { cause: RefusalCause; of: NeededPeriod; mayLift: boolean } | null {
  const [[stopped], [skipped]] = [needing(facts, "stopped"), needing(facts, "skipped")];
  if (stopped) return { cause: "upstream_stopped", of: stopped, mayLift: false };
  if (skipped) return { cause: "upstream_skipped", of: skipped, mayLift: false };
  const [pending] = needing(facts, "under_way", "recovering", "absent");
  return pending ? { cause: "upstream_not_done", of: pending, mayLift: true } : null;
}

/** Those that keep the gate locked. For one that was skipped or is absent, the checklist asks instead. */
export function unfinishedUpstream(facts: Pick<PeriodFacts, "upstream">): NeededPeriod[] {
  return needing(facts, "stopped", "recovering", "under_way");
}

/** A stop about which nothing is to be decided yet: it waits for another job's stop, or for its turn in a plan. */
export function onlyWaits(facts: PeriodFacts, { state, reason }: Verdict): boolean {
  const followsStop = reason === "upstream_stopped" || reason === "stale_input";
  return isStopped(state) && (!!facts.planned || (followsStop && needing(facts, "stopped", "recovering").length > 0));
}

/** Whether a stop needs no alert of its own, because someone has been told of its cause or has brought it about. */
export function isToldElsewhere(facts: PeriodFacts, verdict: Verdict): boolean {
  if (!isStopped(verdict.state)) return false;
  if (facts.planned) return true;
  if (onlyWaits(facts, verdict) && needing(facts, "stopped", "recovering").some(({ attended }) => attended))
    return true;
  if (verdict.reason !== "stale_input") return false;
  // The record of an upstream that is still under way may only be late.
  return needing(facts, "under_way").length > 0 || (facts.upstream ?? []).some(({ redone }) => redone);
}
