import type { ResumeWay } from "@/lib/protocol/orders";
import type { DecisionPage } from "@/lib/protocol/periods";
import type { Gate } from "@/lib/rules/decision/types";

/** With no runner there is nothing to take a command or to be an agent, so a person starts the job. */
export function isByHand(way: ResumeWay, hasRunner: boolean): boolean {
  return way === "by_hand" || (!hasRunner && (way === "manual" || way === "agent"));
}

/** The job's own system cannot do what is left, so the way out is by hand. */
export function mustFinishByHand({ action, blockers }: Gate): boolean {
  return action === "locked" && blockers.some(({ code }) => code === "only_whole_job" || code === "only_failed_stage");
}

/**
 * Where a job that is safe to run again would start, if all that its gate waits for is the word that nothing is running.
 * One confirmation then gives that word and orders the resume. The server still decides both.
 */
export function oneStepStart({ decision, job }: DecisionPage): string | null {
  const { reason, gate, checklist, doneStages } = decision;
  const open = checklist.find(({ item }) => item === gate.waitingFor[0]);
  const onlyThat = gate.waitingFor.length === 1 && open?.item === "not_running" && open.answer === null;
  if (reason !== "failed" || gate.action !== "locked" || gate.blockers.length > 0 || !onlyThat) return null;
  return job.stages[job.stages.findLastIndex(({ name }) => doneStages.includes(name)) + 1]?.name ?? null;
}

/** The checklist allows a resume and other jobs wait for it, so the gate offers the plan that runs them too. */
export function gateRecoversChain({ decision: { gate, waitingJobs, planId } }: DecisionPage): boolean {
  return gate.action === "resume" && waitingJobs.length > 0 && !planId;
}
