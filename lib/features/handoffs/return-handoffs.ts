import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { PERIOD_KEY, changePeriod, keyOf } from "@/lib/core/periods/change-period";
import { addAuditEntry } from "@/lib/core/periods/period";
import { SYSTEM } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { handoffView } from "./handoff-view";
import { passOn } from "./pass-on";
import { tellReturned } from "./tell";

/** Returns to their authors the hand-offs that wait for, or are held by, these people. Gives their number. */
export async function returnHandoffs(recipients: string[], now: Date, take: number): Promise<number> {
  const stranded = {
    toId: { in: recipients },
    period: { rank: { lt: FIRST_QUIET_RANK } },
    OR: [{ status: "open" }, { status: "accepted", period: { ownerId: { in: recipients } } }],
  };
  const found = await read().handoff.findMany({ where: stranded, include: { period: PERIOD_KEY }, take });
  for (const handoff of found) {
    await changePeriod(keyOf(handoff.period), now, async (locked) => {
      const { tx, period, facts, decision } = locked;
      const { id, status, toId, fromId, fromName } = handoff;
      const { count } = await tx.handoff.updateMany({
        where: { id, status },
        data: { status: "returned", endedAt: now },
      });
      if (count === 0) return;
      // The author of one that was accepted may have left their shift long ago, so its alert calls for someone again.
      await passOn(locked, toId, status === "open" ? fromId : null, now);
      addAuditEntry(period, {
        actor: SYSTEM,
        action: "handoff.returned",
        at: now,
        detail: { handoffId: id, to: fromName },
      });
      await tellReturned(locked, handoffView(handoff, period.job.name, facts, decision), now);
    });
  }
  return found.length;
}
