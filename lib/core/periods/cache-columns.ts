import { mapTexts } from "@/lib/base/statement";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { countsMayChange } from "@/lib/protocol/batches";
import { nextLookAt } from "@/lib/rules/decision/freshness";
import { countsOf } from "@/lib/rules/decision/judge-items";
import { RULES_VERSION, isHarmless, mayHaveWritten, type PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { runDeadlines } from "@/lib/rules/decision/judge-run";
import { stagesByRun } from "@/lib/rules/decision/run-stages";
import { stageMarks } from "@/lib/rules/decision/stage-marks";
import {
  STATES,
  awaitsReview,
  isLive,
  isStopped,
  type JudgedRun,
  type PeriodFacts,
  type Reason,
  type State,
} from "@/lib/rules/decision/types";
import { onlyWaits } from "@/lib/rules/decision/upstream";
import type { Period } from "./period";
import { stopMarks } from "./stop-marks";
import { summaryText, type Summary } from "./stored-summary";

export const SETTLED_STATES = ["ok", "closed", "paused"];

/** Stops rank below this; the other states follow it in the order of `STATES`. */
export const FIRST_QUIET_RANK = 10;
/** The last rank of a stop, for one that only waits. Lists show what it waits for instead. */
export const WAITING_RANK = FIRST_QUIET_RANK - 1;

export function quietRank(state: State): number {
  return FIRST_QUIET_RANK + STATES.indexOf(state);
}

/** Worst first: urgent jobs, then a write in doubt. Age settles the rest. */
function rankOf(judgement: PeriodJudgement, urgent: boolean, harmless: boolean): number {
  const { state } = judgement.verdict;
  return isStopped(state) ? (urgent ? 0 : 2) + (mayHaveWritten(judgement) && !harmless ? 0 : 1) : quietRank(state);
}

/** The first start that was dropped, else the latest that was refused. */
function mainRefusal(refused: JudgedRun[]): JudgedRun | undefined {
  return refused.find(({ refusal }) => refusal?.dropped) ?? refused.at(-1);
}

/** Stops that no record tells of: they begin when a deadline passes. */
const BY_DEADLINE: Reason[] = ["silent", "overdue", "source_silent"];

function missedAt({ job, dueAt }: PeriodFacts, reason: Reason): number | undefined {
  if (dueAt === null) return undefined;
  const staleAt = reason === "source_silent" ? job.sourceTimes?.staleAt : undefined;
  return Math.max(dueAt + job.graceSeconds * 1000, staleAt ?? 0);
}

/** Taken from the facts, not the clock, so that an imported stop shows its real age. */
function stateBegan(
  facts: PeriodFacts,
  { verdict, closure, review, deciding, runs }: PeriodJudgement,
): number | undefined {
  if (closure) return closure.at;
  if (verdict.reason === "disputed") return review?.at;
  if (verdict.reason === "stale_input")
    return Math.max(deciding?.heardAt ?? 0, ...(facts.upstream ?? []).map(({ readyAt = 0 }) => readyAt));
  if (verdict.reason === "requested") return undefined;
  if (verdict.state === "resuming") return facts.orders.find(isLive)?.issuedAt;
  if (!deciding) {
    const refused = mainRefusal(runs);
    if (refused?.refusal?.dropped) return refused.beganAt;
    return (isStopped(verdict.state) ? missedAt(facts, verdict.reason) : facts.dueAt) ?? runs[0]?.beganAt;
  }
  const silentOrder = facts.orders.find((order) => order.id === deciding.runId);
  if (silentOrder) return silentOrder.claimedAt ?? silentOrder.issuedAt;
  if (BY_DEADLINE.includes(verdict.reason)) return Math.min(...Object.values(runDeadlines(facts.job, deciding)));
  return verdict.state === "running" ? deciding.beganAt : deciding.heardAt;
}

const cutForLists = (reason: string): string => reason.slice(0, 200);

export function summarize(facts: PeriodFacts, judgement: PeriodJudgement): Summary {
  const { verdict, runs, deciding, counted, items, breaches } = judgement;
  const { job } = facts;
  const behind = isStopped(verdict.state) ? (deciding ?? mainRefusal(runs)) : undefined;
  const external = job.stages.filter((stage) => stage.kind === "external").map((stage) => stage.name);
  const states = counted.flatMap((run) =>
    run.effects.filter(({ stage }) => external.includes(stage)).map(({ state }) => state),
  );
  return {
    stages: stageMarks(job.stages, deciding),
    external: (["unknown", "not_done", "confirmed"] as const).find((state) => states.includes(state)) ?? null,
    owner: deciding?.nextOwner ?? null,
    stopReason: deciding?.reason ? cutForLists(deciding.reason) : null,
    stopStatement: deciding?.reasonStatement && mapTexts(deciding.reasonStatement, cutForLists),
    durationSeconds: deciding?.durationSeconds ?? null,
    items: items.length > 0 ? items.map((each) => ({ ...countsOf(each), source: each.source })) : undefined,
    countsMayChange: countsMayChange(facts, verdict) || undefined,
    breaches: awaitsReview(verdict) ? breaches : undefined,
    cause: behind && { host: behind.host, exitCode: behind.exitCode, beganAt: behind.beganAt, refusal: behind.refusal },
  };
}

/** What lists and the watcher read, so that they need not judge each period. */
export function cacheColumns(
  period: Period,
  facts: PeriodFacts,
  judgement: PeriodJudgement,
  now: Date,
): Partial<PeriodRecord> {
  const { job, row } = period;
  const { verdict, closure } = judgement;
  const runs = judgement.runs.filter((run) => run.status !== "refused");
  const stagesOf = stagesByRun(facts);
  const hasSaved = ({ runId, finished }: JudgedRun): boolean =>
    stagesOf(runId).some(({ name, kind }) => kind === "save" && finished.includes(name));
  const harmless = isHarmless(facts, judgement);
  const activity = runs.reduce((latest, run) => Math.max(latest, run.heardAt), closure?.at ?? 0);
  const nextLook = nextLookAt(facts, judgement, now.getTime());
  return {
    state: verdict.state,
    reason: verdict.reason,
    rank: onlyWaits(facts, verdict) ? WAITING_RANK : rankOf(judgement, job.definition.urgent, harmless),
    since: new Date(stateBegan(facts, judgement) ?? row.since),
    sortAt: row.slotAt ?? new Date(runs[0]?.beganAt ?? row.sortAt),
    activeAt: activity > 0 ? new Date(Math.min(activity, now.getTime())) : null,
    saved: closure?.as === "done" || closure?.as === "by_hand" || runs.some(hasSaved),
    mayHaveWritten: mayHaveWritten(judgement),
    harmless,
    ...stopMarks(period, judgement, harmless),
    idle: verdict.reason === "nothing_to_do" && ["guard", "lock"].includes(judgement.deciding?.skippedBy ?? ""),
    rulesVersion: RULES_VERSION,
    summary: summaryText(summarize(facts, judgement)),
    nextLookAt: nextLook === null ? null : new Date(nextLook),
  };
}
