import { keyText } from "@/lib/base/collections";
import { actsOf, isReopened } from "@/lib/rules/decision/acts";
import { decide, type Decision } from "@/lib/rules/decision/decide";
import { isHarmless, judgePeriod, type PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { isSafeToRunAgain, isWriting, names } from "@/lib/rules/decision/stages";
import {
  isStopped,
  type ActDetail,
  type GateFacts,
  type NeededPeriod,
  type PeriodFacts,
} from "@/lib/rules/decision/types";
import { needing } from "@/lib/rules/decision/upstream";
import { shareAnswers, sharedItem, supposing } from "./shared-answers";
import { SHARED_QUESTIONS, type PlannedStep, type SharedItem, type StepGround } from "./types";

/** A period that a plan might run. */
export interface Candidate {
  job: string;
  facts: GateFacts;
  exists: boolean;
  slot: number | null;
  /** `only` and `range` are of the job that the person named. */
  chosen: "only" | "range" | "downstream";
  /** A later slot has come, so a later period may be saved by the time of its turn. */
  isOvertaken: boolean;
  /** `begun` is a redo that is continued: what it has not put in doubt, or has done since, stays done. */
  redo: "none" | "all" | "begun";
  /** The plan that is being continued has run it. */
  isDone: boolean;
  inOtherPlan: boolean;
}

export interface Planned {
  steps: PlannedStep[];
  checklist: (SharedItem & { steps: number })[];
}

type Choice = Pick<PlannedStep, "action" | "why"> &
  Partial<Pick<PlannedStep, "fromStage" | "run" | "blockers" | "waitsFor">> & { asks?: SharedItem[] };

const skip = (why: StepGround): Choice => ({ action: "skip", why });

/** What puts a finished period in doubt, so that it can be run again. Nothing, where it is disputed already. */
export function redoActs({ acts }: PeriodFacts, { review }: PeriodJudgement, reason: string): ActDetail[] {
  const isClosed = actsOf(acts, "closure").length > 0 && !isReopened(acts);
  return [
    ...(isClosed ? [{ kind: "reopening", reason } as const] : []),
    ...(review?.kind === "dispute" ? [] : [{ kind: "dispute", reason } as const]),
  ];
}

function isRedone({ redo }: Candidate, { verdict, review }: PeriodJudgement): boolean {
  const isInDoubt = verdict.reason === "stale_input" || (isStopped(verdict.state) && review?.kind === "dispute");
  const isFinished = verdict.state === "ok" || verdict.reason === "done" || verdict.reason === "by_hand";
  return (redo !== "none" && isInDoubt) || (redo === "all" && isFinished);
}

/** For a period that is no stop. Null where the plan is to run it all the same. */
function whyLeft({ facts, slot, chosen }: Candidate, { verdict }: PeriodJudgement, now: number): StepGround | null {
  const { state, reason } = verdict;
  if (state === "running" || state === "resuming") return "under_way";
  if (state === "ok" || reason === "done" || reason === "by_hand") return "done";
  if (reason === "skipped" || reason === "superseded") return "closed";
  if (reason === "waiting") return "not_due";
  if (chosen === "only") return null;
  if (state === "due" || (slot !== null && slot > now)) return "not_due";
  return facts.dayOff || (state === "paused" && chosen === "downstream") ? "not_expected" : null;
}

function groundToRun({ verdict }: PeriodJudgement): StepGround {
  if (!isStopped(verdict.state)) return "new";
  return verdict.reason === "no_start" ? "missed" : verdict.state === "not_started" ? "held" : "harmless";
}

/** What the gate says, but for the order of the steps, which the plan itself keeps. */
function byGate({ gate }: Decision, why: StepGround, otherwise: StepGround): Choice {
  const own = (ground: StepGround): Choice => ({ action: "needs_checklist", why: ground });
  if (gate.disagreements.length > 0) return own("host_disagrees");
  if (gate.action === "close") return own("all_done");
  if (gate.readyFrom === null)
    return own(gate.action === "hand_off" || gate.waitingFor.length === 0 ? "no_resume" : otherwise);
  const blockers = gate.blockers.map(({ code }) => code).filter((code) => code !== "upstream_not_done");
  return { action: "run", why, fromStage: gate.readyFrom, run: gate.readyRun, blockers };
}

function questionsOfNew({ facts: { job }, slot }: Candidate, now: number): SharedItem[] {
  if (slot !== null) return slot > now ? [sharedItem("early_wanted")] : [];
  return job.stages.some(isWriting) && !isSafeToRunAgain(job) ? [sharedItem("extra_safe")] : [];
}

function choose(candidate: Candidate, judgement: PeriodJudgement, toRun: Set<string>, now: number): Choice {
  if (candidate.isDone) return skip("done");
  const isRedo = isRedone(candidate, judgement);
  const left = isRedo || isStopped(judgement.verdict.state) ? null : whyLeft(candidate, judgement, now);
  if (candidate.inOtherPlan && left !== "done" && left !== "closed") return skip("in_other_plan");
  if (left) return skip(left);

  const upstream = candidate.facts.upstream?.map((needed): NeededPeriod =>
    toRun.has(keyText(needed)) ? { ...needed, standing: "recovering" } : needed,
  );
  const [stopped] = needing({ upstream }, "stopped");
  if (stopped) return { ...skip("upstream_stopped"), waitsFor: { job: stopped.job, period: stopped.period } };

  const own: GateFacts = { ...candidate.facts, upstream, planned: true };
  const doubts = isRedo ? redoActs(own, judgement, "") : [];
  const facts: GateFacts = {
    ...supposing(own, doubts, now),
    version: own.version + Math.sign(doubts.length),
    probes: doubts.length > 0 ? [] : own.probes,
    laterPeriodSaved: own.laterPeriodSaved || candidate.isOvertaken,
  };
  const shared = shareAnswers({ job: candidate.job, facts, isRedo }, "", now);
  if (typeof shared === "string") {
    const choice = byGate(decide(own, now), "confirmed", shared);
    // It waits for nothing, so it must not hold up those that do.
    const isOnlyStale = judgement.verdict.reason === "stale_input" && !isHarmless(own, judgement);
    return choice.action !== "run" && isOnlyStale && !isRedo && candidate.chosen === "downstream"
      ? skip("stale")
      : choice;
  }
  const why = isRedo ? "redo" : groundToRun(judgement);
  const choice = byGate(shared.decision, why, "may_have_written");
  const asks = [...shared.asks, ...(why === "new" ? questionsOfNew(candidate, now) : [])];
  return choice.action === "run" ? { ...choice, asks } : choice;
}

function listOrder({ kind }: SharedItem): number {
  return [...SHARED_QUESTIONS, "custom", "repeat"].indexOf(kind);
}

/**
 * What a plan does about each period, and what a person has to confirm first. The candidates come job by job, each job
 * after those that it needs, and oldest first. In the plan, what follows from one period comes before the next.
 * `between` is awaited after each, so that a long plan can give way to other work.
 */
export async function planSteps(candidates: Candidate[], now: number, between: () => Promise<void>): Promise<Planned> {
  const toRun = new Set<string>();
  const checklist = new Map<string, Planned["checklist"][number]>();
  const rounds = new Map<string, number>();
  const lastRound = new Map<string, number>();

  const steps: { step: PlannedStep; round: number }[] = [];
  for (const [index, candidate] of candidates.entries()) {
    const { job, facts } = candidate;
    const judgement = judgePeriod({ ...facts, planned: false, requested: false }, now);
    const { asks = [], ...choice } = choose(candidate, judgement, toRun, now);
    // What is no stop has no checklist to settle it with, so it would hold the plan up for good.
    if (
      choice.action === "needs_checklist" &&
      !isStopped(judgement.verdict.state) &&
      !facts.requested &&
      !isRedone(candidate, judgement)
    )
      choice.action = "skip";
    const step: PlannedStep = {
      job,
      period: facts.period,
      fromStage: null,
      run: [],
      reused: choice.run ? names(facts.job.stages).filter((name) => !choice.run?.includes(name)) : [],
      blockers: [],
      waitsFor: null,
      ...choice,
      verdict: !candidate.exists ? null : facts.requested ? judgePeriod(facts, now).verdict : judgement.verdict,
      asks: asks.map(({ item }) => item),
    };
    if (step.action !== "skip") toRun.add(keyText(step));
    for (const asked of asks)
      checklist.set(asked.item, { ...asked, steps: (checklist.get(asked.item)?.steps ?? 0) + 1 });

    const before = (facts.upstream ?? []).map((needed) => rounds.get(keyText(needed)) ?? 0);
    const round = candidate.chosen === "downstream" ? Math.max(lastRound.get(job) ?? 0, ...before) : index;
    rounds.set(keyText(step), round);
    lastRound.set(job, round);
    steps.push({ step, round });
    await between();
  }
  return {
    steps: steps.sort((a, b) => a.round - b.round).map(({ step }) => step),
    checklist: [...checklist.values()].sort((a, b) => listOrder(a) - listOrder(b)),
  };
}
