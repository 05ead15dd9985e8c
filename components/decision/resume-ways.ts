import type { ResumeWay } from "@/lib/protocol/orders";
import type { DecisionPage } from "@/lib/protocol/periods";
import type { Blocker, Gate, Start } from "@/lib/rules/decision/types";

/** With no runner there is nothing to take a command or to be an agent, so a person starts the job. */
export function isByHand(way: ResumeWay, hasRunner: boolean): boolean {
  return way === "by_hand" || (!hasRunner && (way === "manual" || way === "agent"));
}

const OUT_OF_SCOPE: Blocker["code"][] = ["only_whole_job", "only_failed_stage", "not_offered"];

/** The job's own system cannot do what is left, so the way out is by hand. */
export function mustFinishByHand({ action, blockers }: Gate): boolean {
  return action === "locked" && blockers.some(({ code }) => OUT_OF_SCOPE.includes(code));
}

/**
 * What a job that is safe to run again would run, if all that its gate waits for is the word that nothing is running.
 * One confirmation then gives that word and orders the resume. The server still decides both.
 */
export function oneStepStart({ decision }: DecisionPage): Start | null {
  const { reason, gate, checklist } = decision;
  const open = checklist.find(({ item }) => item === gate.waitingFor[0]);
  const onlyThat = gate.waitingFor.length === 1 && open?.item === "not_running" && open.answer === null;
  if (reason !== "failed" || gate.action !== "locked" || gate.blockers.length > 0 || !onlyThat) return null;
  const [fromStage] = gate.runIfIdle;
  return fromStage === undefined ? null : { fromStage, run: gate.runIfIdle };
}

/** The stages that a resume would run, once the answers show which. A blocker may still hold it back. */
export function plannedRun(page: DecisionPage): string[] {
  const { run, readyRun } = page.decision.gate;
  return run.length > 0 ? run : (oneStepStart(page)?.run ?? readyRun);
}

/** The checklist allows a resume and other jobs wait for it, so the gate offers the plan that runs them too. */
export function gateRecoversChain({ decision: { gate, waitingJobs, planId } }: DecisionPage): boolean {
  return gate.action === "resume" && waitingJobs.length > 0 && !planId;
}
