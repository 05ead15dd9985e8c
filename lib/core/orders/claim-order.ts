import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { identifier, label } from "@/lib/base/fields";
import { knownRuns, heldByOtherPeriod } from "@/lib/core/leases/other-runs";
import { endOrder, markClaimed, overtakenBy } from "@/lib/core/periods/orders";
import { resumingOf } from "@/lib/core/sources/connector";
import { resumeError } from "@/lib/i18n/en/resume-errors";
import { newSecret } from "@/lib/platform/access/sealing";
import type { Order } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import type { KnownRun } from "@/lib/protocol/leases";
import { isSent, type OrderView } from "@/lib/protocol/orders";
import { withOrder, wrongStatus } from "./find-order";

export const claimInput = z.object({
  agent: label(255),
  /** A secret of the claimant's own making. With it, asking again after a lost answer is safe. */
  claim: identifier.min(16).optional(),
});
export const claimed = z.object({ claim: identifier });

/** Of all who ask, one gets the claim. Two agents may share a token and a name, so the claim is a secret of its own. */
export async function claimOrder(
  actor: Actor,
  id: string,
  { agent, claim = newSecret() }: z.infer<typeof claimInput>,
  now: Date,
): Promise<{ order: OrderView; claim: string; runs: KnownRun[] }> {
  let runs: KnownRun[] = [];
  const view = await withOrder(actor, id, now, async (order, { period, facts, decision }) => {
    runs = knownRuns(period, decision.runs);
    if (order.status === "claimed" && order.claimHash === digest(claim)) return;
    if (order.via === "webhook" || resumingOf(order.via)?.prepare)
      throw new Problem("conflict", resumeError("sentByServer", { via: order.via }));
    if (order.via === "by_hand") throw new Problem("conflict", resumeError("byHand"));
    if (order.status !== "issued") throw wrongStatus(order, "toClaim");
    const other = await heldByOtherPeriod(period, "resume", now);
    if (other) throw new Problem("conflict", resumeError("noOverlap", { period: other.period }));
    // Where no start follows the claim, this is the last check before anything runs.
    const cause = isSent(order.via) && overtakenBy(order, facts, now);
    if (cause) endOrder(period, order, { actor, status: "cancelled", cause }, now);
    else markClaimed(period, order, actor, { agent, claim }, now);
  });
  if (view.status !== "claimed") throw wrongStatus(view, "toClaim");
  return { order: view, claim, runs };
}

export function requireClaim(order: Order, claim: string): void {
  if (order.claimHash !== digest(claim)) throw new Problem("conflict", resumeError("otherClaim"));
}
