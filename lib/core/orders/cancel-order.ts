import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { label, optionalProse, prose } from "@/lib/base/fields";
import { endOrder } from "@/lib/core/periods/orders";
import { wasSent } from "@/lib/core/periods/period";
import { resumeError } from "@/lib/i18n/en/resume-errors";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import { DECLINE_CODES, type OrderView } from "@/lib/protocol/orders";
import { sentStatement, statementBeside } from "@/lib/protocol/statement-schema";
import { claimed, requireClaim } from "./claim-order";
import { withOrder, wrongStatus } from "./find-order";

export const cancelInput = z.object({ reason: optionalProse() });
export const declineInput = claimed.extend({
  reason: prose(),
  reasonStatement: sentStatement,
  decline: z.object({ code: z.enum(DECLINE_CODES), subject: label(2000).optional() }).optional(),
});

/** Safe even once it is claimed: the claimant runs nothing until its start is taken. */
export async function cancelOrder(
  actor: Actor,
  id: string,
  { reason }: z.infer<typeof cancelInput>,
  now: Date,
): Promise<OrderView> {
  requireRole(actor, "responder");
  return withOrder(actor, id, now, (order, { period }) => {
    if (order.status !== "issued" && order.status !== "claimed") throw wrongStatus(order, "toCancel");
    if (wasSent(order)) throw new Problem("conflict", resumeError("alreadySent"));
    endOrder(period, order, { actor, status: "cancelled", cause: "by_person", note: reason }, now);
  });
}

/** The claimant has made its call, and cannot tell what came of it. A run that shows up later still carries the order out. */
export function doubtOrder(
  actor: Actor,
  id: string,
  { claim, reason, reasonStatement }: z.infer<typeof declineInput>,
  now: Date,
): Promise<OrderView> {
  return withOrder(actor, id, now, (order, { period }) => {
    requireClaim(order, claim);
    if (order.status !== "claimed") throw wrongStatus(order, "toEnd");
    const note = statementBeside(reason, reasonStatement) ?? reason;
    endOrder(period, order, { actor, status: "unknown", cause: "call_unanswered", note }, now);
  });
}

/** The claimant says that it ran nothing, and why. Saying so again, after a lost answer, changes nothing. */
export function declineOrder(
  actor: Actor,
  id: string,
  { claim, reason, reasonStatement, decline }: z.infer<typeof declineInput>,
  now: Date,
): Promise<OrderView> {
  return withOrder(actor, id, now, (order, { period }) => {
    requireClaim(order, claim);
    if (order.endCause === "declined") return;
    if (order.status !== "claimed") throw wrongStatus(order, "toDecline");
    const note = statementBeside(reason, reasonStatement) ?? reason;
    endOrder(period, order, { actor, status: "cancelled", cause: "declined", note, decline }, now);
  });
}
