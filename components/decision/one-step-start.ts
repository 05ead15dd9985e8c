import type { DecisionPage } from "@/lib/protocol/periods";

/**
 * Where a job that is safe to run again would start, if all that its gate waits for is the word that nothing is running.
 * One confirmation then gives that word and orders the resume. The server still decides both.
 */
export function oneStepStart({ decision, job }: DecisionPage): string | null {
  const { reason, gate, checklist, doneStages } = decision;
  const open = checklist.filter(({ item }) => gate.waitingFor.includes(item));
  const onlyThat = open.length === 1 && open[0]?.item === "not_running" && open[0].answer === null;
  if (reason !== "failed" || gate.action !== "locked" || gate.blockers.length > 0 || !onlyThat) return null;
  return job.stages[job.stages.findLastIndex(({ name }) => doneStages.includes(name)) + 1]?.name ?? null;
}
