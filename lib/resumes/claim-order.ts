import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { newSecret } from "@/lib/access/secrets";
import type { Order } from "@/lib/db/driver";
import { digest } from "@/lib/digest";
import { Problem } from "@/lib/errors";
import { identifier, label } from "@/lib/fields";
import { withOrder, wrongStatus } from "./find-order";
import { markClaimed } from "./order-changes";
import type { OrderView } from "./views";

export const claimInput = z.object({ agent: label(255) });
export const claimed = z.object({ claim: identifier });

/** Of all who ask, one gets the claim. Two agents may share a token and a name, so the claim is a secret of its own. */
export async function claimOrder(
  actor: Actor,
  id: string,
  { agent }: z.infer<typeof claimInput>,
  now: Date,
): Promise<{ order: OrderView; claim: string }> {
  const claim = newSecret();
  const view = await withOrder(actor, id, now, (order, { period }) => {
    if (order.via === "webhook")
      throw new Problem("conflict", "This order goes out by webhook, and its claim with it.");
    if (order.status !== "issued") throw wrongStatus(order, "claimed");
    markClaimed(period, order, actor, { agent, claim }, now);
  });
  return { order: view, claim };
}

export function requireClaim(order: Order, claim: string): void {
  if (order.claimHash !== digest(claim)) throw new Problem("conflict", "This order was not claimed with that claim.");
}
