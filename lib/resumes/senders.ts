import type { ResumeWay } from "@/lib/jobs/definition";
import { retrySender } from "@/lib/sources/n8n/retry-sender";
import type { OrderSender } from "./order-sender";
import { webhookSender } from "./webhook-sender";

/** The ways whose orders the server itself sends. */
export const SENDERS: Partial<Record<ResumeWay, OrderSender>> = {
  webhook: webhookSender,
  n8n: retrySender,
};
