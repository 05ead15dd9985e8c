import { retrySender } from "@/lib/connectors/n8n/retry-sender";
import type { ResumeWay } from "@/lib/protocol/job-definition";
import type { OrderSender } from "./order-sender";
import { webhookSender } from "./webhook-sender";

/** The ways whose orders the server itself sends. */
export const SENDERS: Partial<Record<ResumeWay, OrderSender>> = {
  webhook: webhookSender,
  n8n: retrySender,
};
