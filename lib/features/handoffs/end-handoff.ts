import { Problem } from "@/lib/base/errors";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { PERIOD_KEY, changePeriod, keyOf } from "@/lib/core/periods/change-period";
import { addAuditEntry } from "@/lib/core/periods/period";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { hasRole, requireRole, SYSTEM } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import { handoffView } from "./handoff-view";
import { passStopOn } from "./people";
import { tellWithdrawn, tellReturned } from "./tell";

export async function endHandoff(actor: Actor, id: string, status: "accepted" | "withdrawn", now: Date): Promise<void> {
  requireRole(actor, "responder");
  const handoff = await read().handoff.findUnique({ where: { id }, include: { period: PERIOD_KEY } });
  if (!handoff) throw new Problem("not_found", decisionError("noHandoff"));
  if (status === "accepted" && actor.id !== handoff.toId)
    throw new Problem("forbidden", decisionError("onlyRecipient", { name: handoff.toName }));
  // A lead can too, or a hand-off between two people who have both left would block the period for good.
  if (status === "withdrawn" && actor.id !== handoff.fromId && !hasRole(actor, "lead")) {
    throw new Problem("forbidden", decisionError("onlyAuthor", { name: handoff.fromName }));
  }

  await changePeriod(keyOf(handoff.period), now, async (locked) => {
    const { tx, period, facts, decision } = locked;
    const { count } = await tx.handoff.updateMany({ where: { id, status: "open" }, data: { status, endedAt: now } });
    if (count === 0) throw new Problem("conflict", decisionError("handoffEnded"));
    const held = await tx.handoff.findFirst({
      where: { periodId: period.row.id, status: "accepted" },
      orderBy: { id: "desc" },
    });
    await passStopOn(locked, handoff.toId, held?.toId ?? null, now);
    addAuditEntry(period, {
      actor,
      action: `handoff.${status}`,
      at: now,
      detail: { handoffId: id, to: handoff.toName },
    });
    if (status === "withdrawn")
      await tellWithdrawn(locked, handoffView(handoff, period.job.name, facts, decision), actor.name, now);
  });
}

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
      await passStopOn(locked, toId, status === "open" ? fromId : null, now);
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
