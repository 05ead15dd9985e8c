import { Problem } from "@/lib/base/errors";
import { PERIOD_KEY, changePeriod, keyOf } from "@/lib/core/periods/change-period";
import { addAuditEntry } from "@/lib/core/periods/period";
import { hasRole, requireRole, type Actor } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import { handoffView } from "./handoff-view";
import { passOn } from "./pass-on";
import { tellWithdrawn } from "./tell";

export async function endHandoff(actor: Actor, id: string, status: "accepted" | "withdrawn", now: Date): Promise<void> {
  requireRole(actor, "responder");
  const handoff = await read().handoff.findUnique({ where: { id }, include: { period: PERIOD_KEY } });
  if (!handoff) throw new Problem("not_found", "There is no such hand-off.");
  if (status === "accepted" && actor.id !== handoff.toId)
    throw new Problem("forbidden", `Only ${handoff.toName} can accept this hand-off.`);
  // A lead can too, or a hand-off between two people who have both left would block the period for good.
  if (status === "withdrawn" && actor.id !== handoff.fromId && !hasRole(actor, "lead")) {
    throw new Problem("forbidden", `Only ${handoff.fromName} or a lead can withdraw this hand-off.`);
  }

  await changePeriod(keyOf(handoff.period), now, async (locked) => {
    const { tx, period, facts, decision } = locked;
    const { count } = await tx.handoff.updateMany({ where: { id, status: "open" }, data: { status, endedAt: now } });
    if (count === 0) throw new Problem("conflict", "This hand-off is no longer open.");
    const held = await tx.handoff.findFirst({
      where: { periodId: period.row.id, status: "accepted" },
      orderBy: { id: "desc" },
    });
    await passOn(locked, handoff.toId, held?.toId ?? null, now);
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
