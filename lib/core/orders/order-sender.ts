import type { LockedPeriod } from "@/lib/core/periods/change-period";
import type { Order } from "@/lib/platform/database/driver";
import type { Delivery } from "@/lib/platform/outgoing/post-once";
import type { EndCause } from "@/lib/protocol/orders";

/** `cancelled` only where it is certain that nothing began. */
export interface CallEnding {
  status: "cancelled" | "unknown";
  cause: EndCause;
  note?: string;
}

/** Made once, outside any transaction. Null means that it was taken, and that its run will tell the rest. */
export type OrderCall = () => Promise<CallEnding | null>;

/** Runs under the period's lock and calls nothing. It gives the call to make, or says why there can be none. */
export type OrderSender = (
  locked: LockedPeriod,
  sending: { order: Order; claim: string; now: Date },
) => OrderCall | CallEnding | Promise<OrderCall | CallEnding>;

/** An error status does not show that nothing began: a proxy says 504 for work that goes on. */
export function endingOf(delivery: Delivery, as: "webhook" | "call"): CallEnding | null {
  if (delivery.outcome === "not_sent") return { status: "cancelled", cause: `${as}_not_sent`, note: delivery.cause };
  if (delivery.outcome === "answered" && delivery.status < 300) return null;
  const note = delivery.outcome === "answered" ? `HTTP ${delivery.status}` : delivery.cause;
  return { status: "unknown", cause: `${as}_unanswered`, note };
}
