import { v7 as uuid } from "uuid";
import type { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { responders } from "@/lib/access/users";
import { Problem, badInput } from "@/lib/errors";
import { identifier, periodKey, prose } from "@/lib/fields";
import { changePeriod, requireStopped } from "@/lib/periods/change-period";
import { addAuditEntry, changeRow } from "@/lib/periods/period";

export const handoffInput = periodKey.extend({ to: identifier, condition: prose() });

/** Someone who works alone can hand a stop to themselves, to keep the condition with it. */
export async function handOff(actor: Actor, input: z.infer<typeof handoffInput>, now: Date): Promise<{ id: string }> {
  requireRole(actor, "responder");
  return changePeriod(input, now, async ({ tx, period, facts, decision }) => {
    const to = [actor, ...(await responders())].find((person) => person.id === input.to);
    if (!to) throw badInput({ path: "to", message: "Give the ID of a responder, a lead or an admin." });
    requireStopped(decision);
    if (facts.handoffOpen)
      throw new Problem("conflict", "This period already has an open hand-off. Withdraw it first.");

    const { condition } = input;
    const snapshot = { version: facts.version, ...decision.verdict, checklist: decision.checklist.items };
    const { id } = await tx.handoff.create({
      data: {
        id: uuid(),
        periodId: period.row.id,
        status: "open",
        fromId: actor.id,
        fromName: actor.name,
        toId: to.id,
        toName: to.name,
        condition,
        snapshot: JSON.stringify(snapshot),
        createdAt: now,
      },
    });
    changeRow(period, { owner: to.name });
    addAuditEntry(period, {
      actor,
      action: "handoff.created",
      at: now,
      detail: { handoffId: id, to: to.name, condition },
    });
    return { id };
  });
}
