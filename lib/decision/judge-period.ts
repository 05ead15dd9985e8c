import { type ActOf, actsOf } from "./acts";
import { standingClosure } from "./closure";
import { forgottenRun } from "./forgotten-run";
import { alsoWrote, judgeRuns, lastStartedOrder, silentOrderRuns } from "./judge-runs";
import { type Stage, isWriting } from "./stages";
import { type JudgedRun, type PeriodFacts, type Reason, type Verdict, isLive } from "./types";

export interface PeriodJudgement {
  verdict: Verdict;
  /** Every run, refused and replaced ones too, oldest first. */
  runs: JudgedRun[];
  /** The runs that bear on the verdict, with a stand-in for each order that went silent. */
  counted: JudgedRun[];
  deciding: JudgedRun | null;
  closure: ActOf<"closure"> | null;
  review: ActOf<"verification" | "dispute"> | null;
}

type Finding = Pick<PeriodJudgement, "verdict" | "deciding">;

function withoutRun({ job, dueAt, pausedAtSlot, dayOff, runs }: PeriodFacts, now: number): Verdict {
  // Nothing was expected and nothing is left: its records were voided, its run was moved, or it was refused on a day off.
  if (dueAt === null && (runs.length === 0 || dayOff)) return { state: "closed", reason: "no_runs" };
  if (pausedAtSlot) return { state: "paused", reason: "paused" };
  if (dueAt !== null && now <= dueAt + job.graceSeconds * 1000) return { state: "due", reason: "within_grace" };
  const { sourceTimes: source } = job;
  // Only a sync from after the grace shows that nothing started. Until one is overdue, it is waited for.
  if (source && dueAt !== null && (source.syncedAt ?? -Infinity) <= dueAt + job.graceSeconds * 1000)
    return now <= source.staleAt
      ? { state: "due", reason: "within_grace" }
      : { state: "unknown", reason: "source_silent" };
  return { state: "not_started", reason: "no_start" };
}

function fromRuns(stages: Stage[], runs: JudgedRun[]): Finding | null {
  const own = (run: JudgedRun | undefined): Finding | undefined => run && { verdict: run.verdict, deciding: run };
  const latestWith = (...reasons: Reason[]): JudgedRun | undefined =>
    runs.findLast((run) => reasons.includes(run.verdict.reason));
  const onceOnly = stages.filter((stage) => isWriting(stage) && !stage.repeatSafe);
  const overlap = (reason: Reason, matches: (other: JudgedRun, stage: string) => boolean): Finding | undefined => {
    const deciding = runs.findLast((run) =>
      onceOnly.some(
        ({ name }) =>
          run.finished.includes(name) && runs.some((other) => alsoWrote(run, other, name) && matches(other, name)),
      ),
    );
    return deciding && { verdict: { state: "unknown", reason }, deciding };
  };

  const latest = runs.findLast((run) => run.mayHaveWritten.length > 0) ?? runs.at(-1);
  const sawRows = latest?.verdict.reason === "nothing_to_do" ? runs.findLast((run) => run.input.rows) : undefined;
  return (
    own(latestWith("running")) ??
    overlap("duplicate", (other, stage) => other.finished.includes(stage)) ??
    own(latestWith("silent", "overdue", "source_silent")) ??
    overlap("possible_duplicate", () => true) ??
    own(sawRows ?? latest) ??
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

export function judgePeriod(facts: PeriodFacts, now: number): PeriodJudgement {
  const runs = judgeRuns(facts, now);
  const counted = [...runs.filter((run) => run.status !== "refused" && !run.replaced), ...silentOrderRuns(facts)];
  const known = fromRuns(facts.job.stages, counted) ?? { verdict: withoutRun(facts, now), deciding: null };
  const forgotten = forgottenRun(facts, known.verdict);
  if (forgotten) counted.push(forgotten);
  const found = forgotten ? { verdict: forgotten.verdict, deciding: known.deciding ?? forgotten } : known;
  const closure = standingClosure(facts, runs);
  const review = standingReview(facts);
  const order = facts.orders.find(isLive);

  let { verdict } = found;
  if (closure) verdict = { state: "closed", reason: closure.as };
  else if (order) verdict = { state: "resuming", reason: order.status as Reason };
  else if (verdict.state === "ok" && review?.kind === "dispute") verdict = { state: "unknown", reason: "disputed" };
  else if (verdict.reason === "reported" && review) verdict = { state: "ok", reason: "verified" };
  return { verdict, runs, counted, deciding: found.deciding, closure, review };
}

/** Whether running the whole job again could do something a second time. */
export function mayHaveWritten({ counted }: PeriodJudgement): boolean {
  return counted.some((run) => run.mayHaveWritten.length > 0);
}
