import { type ActOf, actsOf } from "./acts";
import {
  type Answer,
  BLOCKERS,
  type Blocker,
  type CapUsage,
  type Caps,
  type ChecklistItem,
  type Gate,
  type GateFacts,
  type JudgedRun,
} from "./types";
import { unfinishedUpstream } from "./upstream";

export function capUsage({ job, orders, acts }: GateFacts, runs: JudgedRun[]): CapUsage {
  const attempts = runs.filter((run) => run.status !== "refused");
  const total = (amount: (run: JudgedRun) => number | null): number =>
    attempts.reduce((sum, run) => sum + (amount(run) ?? 0), 0);
  const usage = (cap: keyof Caps, used: number): CapUsage[keyof Caps] => {
    const limit = job.caps[cap];
    const raises = actsOf(acts, "cap_raise").filter((act) => act.cap === cap);
    return { used, limit: limit === null ? null : Math.max(limit, ...raises.map((act) => act.to)) };
  };
  return {
    resumes: usage("resumes", orders.filter((order) => order.runId !== null || order.status === "unknown").length),
    durationSeconds: usage(
      "durationSeconds",
      total((run) => run.durationSeconds),
    ),
    costUsd: usage(
      "costUsd",
      total((run) => run.costUsd),
    ),
  };
}

export function hasAnswered({ acts, version }: GateFacts, personId: string): boolean {
  return actsOf(acts, "answer", "items").some((act) => act.version === version && act.by.id === personId);
}

export function answerValues(items: ChecklistItem[]): [item: string, answer: Answer][] {
  return items.flatMap(({ item, answer }) => (answer ? [[item, answer]] : []));
}

/** An approval is of the answers' values and the stages: confirming an answer again keeps it, changing one does not. */
export function standingApproval(
  facts: GateFacts,
  items: ChecklistItem[],
  { readyFrom, readyRun }: Pick<Gate, "readyFrom" | "readyRun">,
): ActOf<"approval"> | null {
  const approval = actsOf(facts.acts, "approval").at(-1);
  if (approval?.version !== facts.version || hasAnswered(facts, approval.by.id)) return null;
  if (readyFrom !== null && readyFrom !== approval.fromStage) return null;
  if (readyFrom !== null && approval.run && JSON.stringify(approval.run) !== JSON.stringify(readyRun)) return null;
  const approved = new Map(approval.answers);
  const actsSince = facts.acts.slice(facts.acts.indexOf(approval));
  if (actsOf(actsSince, "items").length > 0) return null;
  const unchanged = [...actsOf(actsSince, "answer"), ...items].every(
    ({ item, answer }) => answer === null || approved.get(item) === answer,
  );
  return unchanged ? approval : null;
}

const MESSAGES: Record<Blocker["code"], string> = {
  paused: "The job is paused. Unpause it to resume.",
  upstream_not_done: "A period that this one needs is not done. Deal with that one first.",
  cap_resumes: "This period has reached its limit on resumes. A lead can raise the limit for it.",
  cap_duration: "This period has reached its limit on running time. A lead can raise the limit for it.",
  cap_cost: "This period has reached its limit on cost. A lead can raise the limit for it.",
  needs_approval: "A lead who answered none of the questions has to approve this resume.",
  handoff_open: "A hand-off is waiting to be accepted. Its recipient can accept it, or its author can withdraw it.",
  probe_disagrees: "The host inspection contradicts an answer. Correct the answer, or inspect the host again.",
  source_down: "Resumegate cannot sync with the job's source, so there may be runs that it has not seen.",
  notepad_restored: "The job's notepad was restored from a backup. Check its values on the job's Notepad tab.",
  retry_pending: "The job's source is about to rerun this automatically. Wait for that, or pause the job there.",
  delivery_queued: "The job's source has queued the result and will deliver it automatically. Do not send it again.",
  only_whole_job:
    "This job can only be rerun as a whole, and part of it is done. Do the rest by hand, then close the period.",
  only_failed_stage:
    "This job can only be retried from a stage that failed, and the answers do not allow that. Do the rest by hand, then close the period.",
  not_offered: "This job's system cannot run exactly what is left to do. Do the rest by hand, then close the period.",
};

export function findBlockers(
  facts: GateFacts,
  caps: CapUsage,
  { approved, contradicted, possible }: Record<"approved" | "contradicted" | "possible", boolean>,
): Blocker[] {
  const usedUp = ({ used, limit }: CapUsage[keyof Caps]): boolean => limit !== null && used >= limit;
  const isBeyondSystem = !possible && facts.queuedAtSource !== "retry";
  // Such a system may be unable to run the job at all, which is not for work that is done.
  const isWholeJob = facts.resumeScope === "whole_job" && facts.offers?.length !== 0;
  const holds: Record<Blocker["code"], boolean> = {
    paused: facts.jobPaused,
    upstream_not_done: unfinishedUpstream(facts).length > 0,
    cap_resumes: usedUp(caps.resumes),
    cap_duration: usedUp(caps.durationSeconds),
    cap_cost: usedUp(caps.costUsd),
    needs_approval: facts.job.needsApproval && !approved && possible,
    handoff_open: facts.handoffOpen,
    probe_disagrees: contradicted,
    source_down: facts.sourceDown ?? false,
    notepad_restored: facts.notepadHeld ?? false,
    retry_pending: facts.queuedAtSource === "retry",
    delivery_queued: facts.queuedAtSource === "delivery",
    only_whole_job: isBeyondSystem && isWholeJob && !facts.queuedAtSource,
    only_failed_stage: isBeyondSystem && facts.resumeScope === "failed_stage",
    not_offered: isBeyondSystem && !isWholeJob && facts.resumeScope !== "failed_stage",
  };
  return BLOCKERS.filter((code) => holds[code]).map((code) => ({ code, message: MESSAGES[code] }));
}

/** What keeps a stop from being closed in any way: its work would be done a second time after the person's. */
export function closingBlocker({ blockers }: Pick<Gate, "blockers">): Blocker | undefined {
  return blockers.find(({ code }) => code === "retry_pending");
}
