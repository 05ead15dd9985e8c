import { actsOf, standingClosure, type ActOf } from "./acts";
import { earlierWrites, type EarlierWrite } from "./earlier-writes";
import { hasWrittenItems, judgeItems, openItems, skipsDone, type StageItems } from "./judge-items";
import { forgottenRun, alsoWrote, judgeRuns, lastStartedOrder, silentOrderRuns } from "./judge-runs";
import { breachesOf, type Breach } from "./ranges";
import { isOnceOnly, isSafeToRunAgain, type Stage } from "./stages";
import { awaitsReview, isLive, isStopped, type JudgedRun, type PeriodFacts, type Reason, type Verdict } from "./types";
import { behindUpstream, hasStaleInput, needing, outdatesClosure } from "./upstream";

/** Raise it with each change that can give stored facts another verdict. The cached ones are then made again. */
export const RULES_VERSION = 3;

export interface PeriodJudgement {
  verdict: Verdict;
  /** Every run, refused and replaced ones too, oldest first. */
  runs: JudgedRun[];
  /** The runs that bear on the verdict, with a stand-in for each order that went silent. */
  counted: JudgedRun[];
  /** What replaced runs have left at the destinations, as far as anyone knows. */
  earlierWrites: EarlierWrite[];
  items: StageItems[];
  deciding: JudgedRun | null;
  closure: ActOf<"closure"> | null;
  review: ActOf<"verification" | "dispute"> | null;
  /** Where the deciding run's success lies outside the job's expected ranges, whether or not a person has accepted it. */
  breaches: Breach[];
}

type Finding = Pick<PeriodJudgement, "verdict" | "deciding">;

function bySchedule({ job, dueAt, pausedAtSlot, dayOff }: PeriodFacts, refused: JudgedRun[], now: number): Verdict {
  if (pausedAtSlot) return { state: "paused", reason: "paused" };
  if (refused.some(({ refusal }) => refusal?.dropped)) return { state: "not_started", reason: "start_refused" };
  // Nothing was expected and nothing is lost: its records were voided, its run was moved, or its refusals need no alert.
  if (dueAt === null && (dayOff || refused.every(({ refusal }) => refusal)))
    return { state: "closed", reason: "no_runs" };
  if (dueAt !== null && now <= dueAt + job.graceSeconds * 1000) return { state: "due", reason: "within_grace" };
  const { sourceTimes: source } = job;
  // Only a sync from after the grace shows that nothing started. Until one is overdue, it is waited for.
  if (source && dueAt !== null && (source.syncedAt ?? -Infinity) <= dueAt + job.graceSeconds * 1000)
    return now <= source.staleAt
      ? { state: "due", reason: "within_grace" }
      : { state: "unknown", reason: "source_silent" };
  return { state: "not_started", reason: refused.length > 0 ? "start_refused" : "no_start" };
}

/** The gate opens only for a stop, so a period that a plan is to run is one. */
function withoutRun(facts: PeriodFacts, refused: JudgedRun[], now: number): Verdict {
  const verdict = behindUpstream(facts, refused, bySchedule(facts, refused, now), now);
  if (isStopped(verdict.state) || !(facts.planned || facts.requested)) return verdict;
  const waits = !facts.planned && needing(facts, "stopped", "recovering").length > 0;
  return { state: "not_started", reason: waits ? "upstream_stopped" : "requested" };
}

/** A resume writes only what a person has cleared or allowed. Any other run after it knew nothing of earlier writes. */
export function ignoresEarlierWrites(run: JudgedRun, counted: JudgedRun[]): boolean {
  return run.orderId === null && !counted.some((other) => other.replaces.includes(run.runId));
}

const WROTE_NOTHING: Reason[] = ["input_failed", "compute_failed", "write_refused"];

/** A success that had no need of a stage does not mend what another run has left there half-way. */
function leftBehind(latest: JudgedRun | undefined, runs: JudgedRun[]): JudgedRun | undefined {
  if (latest?.verdict.state !== "ok") return undefined;
  return latest.notNeeded.flatMap((stage) => {
    const writer = runs.findLast((run) => run.mayHaveWritten.includes(stage));
    return writer && !writer.finished.includes(stage) ? writer : [];
  })[0];
}

function fromRuns(stages: Stage[], runs: JudgedRun[], earlier: EarlierWrite[]): Finding | null {
  const own = (run: JudgedRun | undefined): Finding | undefined => run && { verdict: run.verdict, deciding: run };
  // One run can overlap with nothing, and nearly every period has just one.
  if (runs.length <= 1 && earlier.length === 0) return own(runs[0]) ?? null;
  const latestWith = (...reasons: Reason[]): JudgedRun | undefined =>
    runs.findLast((run) => reasons.includes(run.verdict.reason));
  const onceOnly = stages.filter(isOnceOnly);
  const overlap = (reason: Reason, matches: (other: JudgedRun, stage: string) => boolean): Finding | undefined => {
    const deciding = runs.findLast((run) =>
      onceOnly.some(
        ({ name }) =>
          run.finished.includes(name) && runs.some((other) => alsoWrote(run, other, name) && matches(other, name)),
      ),
    );
    return deciding && { verdict: { state: "unknown", reason }, deciding };
  };

  const writtenEarlier = onceOnly.filter(({ name }) => earlier.some(({ stage }) => stage === name));
  const wroteAgain = runs.findLast(
    (run) =>
      writtenEarlier.some(({ name }) => run.finished.includes(name) && !run.borrowed.includes(name)) &&
      ignoresEarlierWrites(run, runs),
  );

  const latest = runs.findLast((run) => run.mayHaveWritten.length > 0) ?? runs.at(-1);
  const sawRows = latest?.verdict.reason === "nothing_to_do" ? runs.findLast((run) => run.input.rows) : undefined;
  const deciding = sawRows ?? leftBehind(latest, runs) ?? latest;
  return (
    own(latestWith("running")) ??
    overlap("duplicate", (other, stage) => other.finished.includes(stage)) ??
    own(latestWith("silent", "overdue", "source_silent")) ??
    overlap("possible_duplicate", () => true) ??
    (wroteAgain && { verdict: { state: "unknown", reason: "possible_duplicate" }, deciding: wroteAgain }) ??
    (deciding && earlier.length > 0 && WROTE_NOTHING.includes(deciding.verdict.reason)
      ? { verdict: { state: "stopped_at_input", reason: "written_earlier" }, deciding }
      : own(deciding)) ??
    null
  );
}

/** A verification is of one version. A dispute holds until a resume starts: more records do not answer it. */
function standingReview({ acts, orders, version }: PeriodFacts): PeriodJudgement["review"] {
  const review = actsOf(acts, "verification", "dispute").at(-1);
  if (!review) return null;
  if (review.kind === "verification") return review.version === version ? review : null;
  return (lastStartedOrder(orders)?.version ?? -1) > review.version ? null : review;
}

function breachesOfSuccess({ job, orders }: PeriodFacts, { verdict, deciding }: Finding): Breach[] {
  if (!job.ranges || !deciding || verdict.state !== "ok") return [];
  const continued = orders.find(({ id }) => id === deciding.orderId)?.inherits.continues ?? [];
  return breachesOf(deciding, job.ranges, continued.length > 0);
}

/** It outlasts other news of the period, such as a refused start, but not news of the run itself. */
function isAccepted(
  { acts }: PeriodFacts,
  { review, deciding }: Pick<PeriodJudgement, "review" | "deciding">,
): boolean {
  const last = actsOf(acts, "verification", "dispute").at(-1);
  return last?.kind === "verification" && (last === review || last.at >= (deciding?.heardAt ?? Infinity));
}

export function judgePeriod(facts: PeriodFacts, now: number): PeriodJudgement {
  const runs = judgeRuns(facts, now);
  const counted = [...runs.filter((run) => run.status !== "refused" && !run.replaced), ...silentOrderRuns(facts)];
  const earlier = earlierWrites(facts, runs);
  const known = fromRuns(facts.job.stages, counted, earlier) ?? {
    verdict: withoutRun(facts, runs, now),
    deciding: null,
  };
  const forgotten = forgottenRun(facts, known.verdict);
  if (forgotten) counted.push(forgotten);
  const found = forgotten ? { verdict: forgotten.verdict, deciding: known.deciding ?? forgotten } : known;
  const items = judgeItems(facts, runs, now);
  const hasItemsLeft = items.some((each) => skipsDone(each) && openItems(each) > 0);
  const lastClosure = standingClosure(facts, runs);
  const isOutdated = !!lastClosure && outdatesClosure(facts, lastClosure);
  const leavesItems = hasItemsLeft && (lastClosure?.as === "done" || lastClosure?.as === "by_hand");
  const closure = isOutdated || leavesItems ? null : lastClosure;
  const review = standingReview(facts);
  const order = facts.orders.find(isLive);
  const { deciding } = found;
  const breaches = breachesOfSuccess(facts, found);

  const resumedSince = (lastStartedOrder(facts.orders)?.issuedAt ?? 0) > (lastClosure?.at ?? 0);

  let { verdict } = found;
  // Without a void run, the items have only come before their run's first record.
  const looksOver = verdict.state === "ok" || (verdict.reason === "no_runs" && facts.hasVoidRuns);
  if (closure) verdict = { state: "closed", reason: closure.as };
  else if (order) verdict = { state: "resuming", reason: order.status as Reason };
  else if (looksOver && hasItemsLeft) verdict = { state: "unknown", reason: "items_left" };
  else if (verdict.state === "ok" && review?.kind === "dispute") verdict = { state: "unknown", reason: "disputed" };
  else if (
    verdict.state === "ok" ? hasStaleInput(facts, runs) : isOutdated && isStopped(verdict.state) && !resumedSince
  )
    verdict = { state: "unknown", reason: "stale_input" };
  else if (breaches.length > 0 && !isAccepted(facts, { review, deciding }))
    verdict = { state: "unknown", reason: "out_of_range" };
  else if (verdict.reason === "reported" && review) verdict = { state: "ok", reason: "verified" };
  return { verdict, runs, counted, earlierWrites: earlier, items, deciding, closure, review, breaches };
}

/** Whether running the whole job again could do something a second time. */
export function mayHaveWritten({ counted, earlierWrites, items }: PeriodJudgement): boolean {
  return earlierWrites.length > 0 || hasWrittenItems(items) || counted.some((run) => run.mayHaveWritten.length > 0);
}

/** Whether it is a stop that can be closed without a look: it wrote nothing, or it is over and safe to run again. */
export function isHarmless({ job }: PeriodFacts, judgement: PeriodJudgement): boolean {
  const { verdict, counted, review } = judgement;
  if (!isStopped(verdict.state) || awaitsReview(verdict)) return false;
  if (["not_started", "stopped_at_input"].includes(verdict.state) && !mayHaveWritten(judgement)) return true;
  const mayStillRun = [verdict, ...counted.map((run) => run.verdict)].some(
    ({ reason }) => reason === "overdue" || reason === "source_silent",
  );
  return isSafeToRunAgain(job) && !mayStillRun && review?.kind !== "dispute";
}
