import { digest } from "@/lib/base/digest";
import { SYSTEM } from "@/lib/platform/access/actor";
import { substance } from "@/lib/rules/decision/freshness";
import { RULES_VERSION, judgePeriod, mayHaveWritten, type PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { orderEnding } from "@/lib/rules/decision/orders";
import { isStopped, type State } from "@/lib/rules/decision/types";
import { SETTLED_STATES, cacheColumns } from "./cache-columns";
import { endOrder, liveOrder } from "./orders";
import { changeRow, factsOf, orderFacts, unfreezeStages, type Period } from "./period";
import { hasSummedSubstance, summedSubstance } from "./summed-substance";

/** Whether new rules alone have made a stop of it, or a worse one. Nothing has happened, so nobody is paged. */
function isStoppedByNewRules({ row, unsaved }: Period, judgement: PeriodJudgement): boolean {
  const hasNews = unsaved.row || unsaved.runs.size > 0 || unsaved.acts.length > 0;
  if (row.rulesVersion >= RULES_VERSION || hasNews || !isStopped(judgement.verdict.state)) return false;
  if (!isStopped(row.state as State)) return SETTLED_STATES.includes(row.state);
  return row.alertPhase === null || row.mayHaveWritten !== mayHaveWritten(judgement);
}

/** Brings a period's version, its live order and its cached verdict in line with its facts at `now`, in memory. */
export function rejudge(period: Period, now: Date): PeriodJudgement {
  const facts = factsOf(period);
  const judgement = judgePeriod(facts, now.getTime());
  if (isStoppedByNewRules(period, judgement)) changeRow(period, { history: true });
  if (period.row.frozenStages && isStopped(judgement.verdict.state)) {
    unfreezeStages(period);
    return rejudge(period, now);
  }
  const current = hasSummedSubstance(period)
    ? summedSubstance(period, facts, judgement.runs)
    : digest(substance(facts, judgement.runs)).slice(0, 16);
  // A stored digest may be longer, and the version must not grow for that alone.
  if (!period.row.substance.startsWith(current)) {
    changeRow(period, { substance: current, version: period.row.version + 1 });
    // The plan was confirmed for other facts, so it no longer keeps the period quiet.
    const leavesPlan = facts.planned && period.unsaved.runs.size > 0;
    if (leavesPlan) changeRow(period, { planId: null });
    // A verification belongs to a version, so the verdict has to be made again at the new one.
    if (judgement.review || leavesPlan) return rejudge(period, now);
  }

  const order = liveOrder(period);
  const ending =
    order && orderEnding({ ...facts, version: period.row.version }, judgement.runs, orderFacts(order), now.getTime());
  if (order && ending) {
    endOrder(period, order, { ...ending, actor: SYSTEM }, now);
    return rejudge(period, now);
  }
  changeRow(period, cacheColumns(period, facts, judgement, now));
  return judgement;
}
