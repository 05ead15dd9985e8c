import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { identifier, optionalProse, prose } from "@/lib/base/fields";
import { PERIOD_KEY, changePeriod, keyOf, type LockedPeriod } from "@/lib/core/periods/change-period";
import { addAuditEntry } from "@/lib/core/periods/period";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { HandoffView, LeadReview } from "@/lib/protocol/handoffs";
import { isStopped } from "@/lib/rules/decision/types";
import { handoffView, type StoredReview } from "./handoff-view";
import { otherLeadExists, passStopOn } from "./people";
import { tellSentBack } from "./tell";

export const signOffInput = z.object({ note: optionalProse(), seen: identifier.optional() });
export const sendBackInput = z.object({ reason: prose() });

type Finding = Pick<LeadReview, "outcome" | "note" | "selfSigned">;

/** A hand-off is reviewed once. `judge` sees it as it stands under the lock, and may refuse. */
async function review(
  actor: Actor,
  id: string,
  now: Date,
  judge: (handoff: HandoffView, locked: LockedPeriod) => Promise<Finding>,
): Promise<HandoffView> {
  requireRole(actor, "lead");
  const found = await read().handoff.findUnique({ where: { id }, select: { period: PERIOD_KEY } });
  if (!found) throw new Problem("not_found", decisionError("noHandoff"));

  return changePeriod(keyOf(found.period), now, async (locked) => {
    const { tx, period, facts, decision } = locked;
    const handoff = handoffView(
      await tx.handoff.findUniqueOrThrow({ where: { id } }),
      period.job.name,
      facts,
      decision,
    );
    if (handoff.status === "withdrawn") throw new Problem("conflict", decisionError("handoffWithdrawn"));
    if (handoff.status === "returned") throw new Problem("conflict", decisionError("handoffReturned"));
    if (handoff.review) {
      const done = handoff.review.outcome === "signed_off" ? "alreadySignedOff" : "alreadySentBack";
      throw new Problem("conflict", decisionError(done, { name: handoff.review.by.name }));
    }

    const finding = await judge(handoff, locked);
    const { outcome, note, selfSigned } = finding;
    const by = { id: actor.id, name: actor.name };
    const stored: StoredReview = { ...finding, by, at: now.toISOString(), changes: handoff.changes };
    const ending = outcome === "sent_back" && { status: outcome, endedAt: now };
    const row = await tx.handoff.update({ where: { id }, data: { leadReview: JSON.stringify(stored), ...ending } });
    const said = outcome === "sent_back" ? { to: handoff.from.name, reason: note } : { note, selfSigned };
    addAuditEntry(period, { actor, action: `handoff.${outcome}`, at: now, detail: { handoffId: id, ...said } });
    return handoffView(row, period.job.name, facts, decision);
  });
}

/** It unlocks nothing: only its recipient can take the stop over. */
export function signOffHandoff(
  actor: Actor,
  id: string,
  { note, seen }: z.infer<typeof signOffInput>,
  now: Date,
): Promise<HandoffView> {
  return review(actor, id, now, async (handoff) => {
    const selfSigned = handoff.from.id === actor.id;
    if (selfSigned && (await otherLeadExists(actor)))
      throw new Problem("forbidden", decisionError("ownHandoffSignOff"));
    if (seen !== undefined && seen !== handoff.seen) throw new Problem("out_of_date", decisionError("handoffChanged"));
    return { outcome: "signed_off", note: note ?? null, selfSigned };
  });
}

/** It ends the hand-off and gives the stop back to its author, who can make a better one. */
export function sendBackHandoff(
  actor: Actor,
  id: string,
  { reason }: z.infer<typeof sendBackInput>,
  now: Date,
): Promise<HandoffView> {
  return review(actor, id, now, async (handoff, locked) => {
    if (handoff.from.id === actor.id && (await otherLeadExists(actor)))
      throw new Problem("forbidden", decisionError("ownHandoffReview"));
    const { tx, period, decision } = locked;
    const later = await tx.handoff.count({
      where: { periodId: period.row.id, id: { gt: id }, status: { in: ["open", "accepted"] } },
    });
    if (later === 0 && isStopped(decision.verdict.state)) await passStopOn(locked, handoff.to.id, handoff.from.id, now);
    await tellSentBack(locked, handoff, { by: actor.name, reason }, now);
    return { outcome: "sent_back", note: reason, selfSigned: false };
  });
}
