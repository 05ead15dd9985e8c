import { v7 as uuid } from "uuid";
import type { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { identifier, prose, versionedPeriodKey } from "@/lib/base/fields";
import { setOwner } from "@/lib/core/periods/add-act";
import { changePeriod, requireStopped } from "@/lib/core/periods/change-period";
import { addAuditEntry } from "@/lib/core/periods/period";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { responders } from "@/lib/platform/access/users";
import type { Actor } from "@/lib/protocol/access";
import { handoffView } from "./handoff-view";
import { takeSnapshot } from "./snapshot";
import { tellHandedOff } from "./tell";

export const handoffInput = versionedPeriodKey
  .partial({ version: true })
  .extend({ to: identifier, condition: prose() });

/** Someone who works alone can hand a stop to themselves, to keep the condition with it. */
export async function handOff(actor: Actor, input: z.infer<typeof handoffInput>, now: Date): Promise<{ id: string }> {
  requireRole(actor, "responder");
  return changePeriod(input, now, async (locked) => {
    const { tx, period, facts, decision } = locked;
    const to = [{ ...actor, joined: true }, ...(await responders())].find((person) => person.id === input.to);
    if (!to) throw badInput(fieldError("to", decisionError("badRecipient")));
    requireStopped(decision);
    if (facts.handoffOpen) throw new Problem("conflict", decisionError("handoffOpen"));

    const { condition } = input;
    const row = await tx.handoff.create({
      data: {
        id: uuid(),
        periodId: period.row.id,
        status: "open",
        fromId: actor.id,
        fromName: actor.name,
        toId: to.id,
        toName: to.name,
        condition,
        snapshot: JSON.stringify(takeSnapshot(facts, decision)),
        createdAt: now,
      },
    });
    // Someone who cannot sign in yet is not on it, so the alert goes on calling until they accept.
    if (to.joined || period.row.ownerId !== null) setOwner(period, to.joined ? to : null, now);
    addAuditEntry(period, {
      actor,
      action: "handoff.created",
      at: now,
      detail: { handoffId: row.id, to: to.name, condition },
    });
    await tellHandedOff(locked, handoffView(row, period.job.name, facts, decision), now);
    return { id: row.id };
  });
}
