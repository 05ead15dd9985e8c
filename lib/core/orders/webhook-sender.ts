import { Webhook } from "standardwebhooks";
import { orderView } from "@/lib/core/periods/orders";
import { unseal } from "@/lib/platform/access/sealing";
import { postOnce } from "@/lib/platform/outgoing/post-once";
import { endingOf, type OrderSender } from "./order-sender";

const DEFAULT_TIMEOUT_SECONDS = 15;

export const webhookSender: OrderSender = ({ period: { job, row } }, { order, claim, now }) => {
  const { url, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = job.definition.resume;
  const secret = job.webhookSecret && unseal(job.webhookSecret);
  if (!url || !secret) {
    const note = `The job has no ${url ? "signing secret" : "webhook address"}. An admin can set one on its page.`;
    return { status: "cancelled", cause: "webhook_not_sent", note };
  }
  // Written only when it is called, by when the order shows its claim.
  return async () => {
    const body = JSON.stringify({
      type: "resume.ordered",
      timestamp: now.toISOString(),
      data: { order: orderView({ job: job.name, period: row.name }, order), claim },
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
