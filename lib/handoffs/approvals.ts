import type { Actor } from "@/lib/access/actor";
import { read } from "@/lib/db/database";
import { hasAnswered } from "@/lib/decision/blockers";
import { type Decision, decide } from "@/lib/decision/decide";
import { FIRST_QUIET_RANK } from "@/lib/periods/cache-columns";
import type { LockedPeriod } from "@/lib/periods/change-period";
import { decideEach } from "./list-handoffs";
import { tellToApprove } from "./tell";
import type { WaitingApproval } from "./views";

/** The stage that a lead could approve now, if any. */
function stageToApprove({ gate }: Decision): string | null {
  return gate.blockers.some(({ code }) => code === "needs_approval") ? gate.readyFrom : null;
}

/** Call it after adding an act. It tells the leads if that act was the one that left the resume waiting for them. */
export async function askForApproval(locked: LockedPeriod, now: Date): Promise<void> {
  if (!locked.facts.job.needsApproval) return;
  const stage = stageToApprove(decide({ ...locked.facts, acts: locked.period.acts }, now.getTime()));
  if (stage !== null && stage !== stageToApprove(locked.decision)) await tellToApprove(locked, stage, now);
}

/** Oldest first. */
export async function waitingApprovals(actor: Actor, now: Date): Promise<WaitingApproval[]> {
  const rows = await read().period.findMany({
    // The text only narrows the search. The decision below has the last word.
    where: { rank: { lt: FIRST_QUIET_RANK }, handled: true, job: { definition: { contains: '"needsApproval":true' } } },
    orderBy: { since: "asc" },
  });
  return [...(await decideEach(rows, now)).values()].flatMap(({ period, facts, decision }) => {
    const fromStage = stageToApprove(decision);
    if (fromStage === null) return [];
    const key = { job: period.job.name, period: period.row.name };
    return [{ ...key, ...decision.verdict, fromStage, answeredByReader: hasAnswered(facts, actor.id) }];
  });
}
