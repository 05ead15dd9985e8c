import { LATEST_RUNS, type DecisionPage } from "@/lib/protocol/periods";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { sampleRuns } from "@/lib/rules/decision/sample-runs";
import type { JudgedRun, PeriodFacts } from "@/lib/rules/decision/types";

const MOST_SENT_WHOLE = 30;

const isRefused = ({ status }: JudgedRun): boolean => status === "refused";
const isUnended = ({ status }: JudgedRun): boolean => status === "running" || status === "unknown";

/**
 * A page is read again at every change, so of very many runs it gets only the latest, those that it speaks of, and some
 * of each sort, which give its hints what all would. It asks the API for the others when a person wants them.
 */
export function runsOnPage(
  facts: PeriodFacts,
  { runs, deciding }: PeriodJudgement,
): { shown: JudgedRun[] } & Pick<DecisionPage, "otherRuns"> {
  if (runs.length <= MOST_SENT_WHOLE) return { shown: runs };
  const plain = runs.filter(({ orderId }) => orderId === null);
  const picked = new Set([
    deciding,
    ...sampleRuns(facts, plain),
    ...runs.filter((run) => !isRefused(run)).slice(-LATEST_RUNS),
    ...runs.filter(isUnended).slice(-LATEST_RUNS),
    ...runs.filter(isRefused).slice(-LATEST_RUNS),
  ]);
  const isShown = (run: JudgedRun): boolean => run.orderId !== null || picked.has(run);
  const others = runs.filter((run) => !isShown(run));
  const refused = others.filter(isRefused).length;
  return {
    shown: runs.filter(isShown),
    otherRuns: { worked: others.length - refused, unended: others.filter(isUnended).length, refused },
  };
}
