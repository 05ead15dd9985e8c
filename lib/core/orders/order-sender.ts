import { Webhook } from "standardwebhooks";
import type { Phrase } from "@/lib/base/statement";
import type { LockedPeriod } from "@/lib/core/periods/change-period";
import { serverSays } from "@/lib/core/periods/server-says";
import { unseal } from "@/lib/platform/access/sealing";
import type { Order } from "@/lib/platform/database/driver";
import { postOnce, type Delivery } from "@/lib/platform/outgoing/post-once";
import type { EndCause } from "@/lib/protocol/orders";
import { viewForHost } from "./find-order";

/** `cancelled` only where it is certain that nothing began. */
export interface CallEnding {
  status: "cancelled" | "unknown";
  cause: EndCause;
  note?: Phrase;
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
  if (delivery.outcome === "answered" && delivery.status < 300) return null;
  const note = delivery.outcome === "answered" ? `HTTP ${delivery.status}` : (delivery.statement ?? delivery.cause);
  if (delivery.outcome === "not_sent") return { status: "cancelled", cause: `${as}_not_sent`, note };
  return { status: "unknown", cause: `${as}_unanswered`, note };
}

const DEFAULT_TIMEOUT_SECONDS = 15;

export const webhookSender: OrderSender = ({ period }, { order, claim, now }) => {
  const { job } = period;
  const { url, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = job.definition.resume;
  const secret = job.webhookSecret && unseal(job.webhookSecret);
  if (!url || !secret) {
    const note = serverSays(url ? "noSigningSecret" : "noWebhookAddress");
    return { status: "cancelled", cause: "webhook_not_sent", note };
  }
  // Written only when it is called, by when the order shows its claim.
  return async () => {
    const body = JSON.stringify({
      type: "resume.ordered",
      timestamp: now.toISOString(),
      data: { order: viewForHost(period, order), claim },
    });
    const headers = {
      "content-type": "application/json",
      "webhook-id": order.id,
      "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
      "webhook-signature": new Webhook(secret).sign(order.id, now, body),
    };
    return endingOf(await postOnce({ url, headers, body, timeoutSeconds }), "webhook");
  };
};
