import { retrySender } from "@/lib/connectors/n8n/retry";
import type { ResumeWay } from "@/lib/protocol/job-definition";
import { webhookSender, type OrderSender } from "./order-sender";

/** The ways whose orders the server itself sends. */
export const SENDERS: Partial<Record<ResumeWay, OrderSender>> = {
  webhook: webhookSender,
  n8n: retrySender,
};
