import { SYSTEM } from "@/lib/access/actor";
import { substance } from "@/lib/decision/freshness";
import { type PeriodJudgement, judgePeriod } from "@/lib/decision/judge-period";
import { orderEnding } from "@/lib/decision/orders";
import { isStopped } from "@/lib/decision/types";
import { digest } from "@/lib/digest";
import { endOrder, liveOrder } from "@/lib/resumes/order-changes";
import { cacheColumns } from "./cache-columns";
import { type Period, changeRow, factsOf, orderFacts } from "./period";

/** Brings a period's version, its live order and its cached verdict in line with its facts at `now`, in memory. */
export function rejudge(period: Period, now: Date): PeriodJudgement {
  const facts = factsOf(period);
  const judgement = judgePeriod(facts, now.getTime());
  if (period.row.frozenStages && isStopped(judgement.verdict.state)) {
    // It is open again, and a resume would run the job as it is now.
    changeRow(period, { frozenStages: null });
    return rejudge(period, now);
  }
  const current = digest(substance(facts, judgement.runs));
  if (current !== period.row.substance) {
    changeRow(period, { substance: current, version: period.row.version + 1 });
    // A verification belongs to a version, so the verdict has to be made again at the new one.
    if (judgement.review) return rejudge(period, now);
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
