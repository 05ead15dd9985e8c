import type { MessageEvent } from "./message";

/**
 * `held`: by quiet hours. `retrying`: an attempt has failed, and another follows. `failed`: a test that failed, or a
 * message that a working channel keeps refusing. `cancelled`: the channel was removed first, or a reminder was outdated.
 */
export type DeliveryStatus = "waiting" | "held" | "retrying" | "sent" | "failed" | "cancelled";

export interface DeliveryView {
  id: string;
  event: MessageEvent;
  /** In the channel's language. */
  title: string;
  job: string | null;
  period: string | null;
  /** A person's own address, where it did not go to the channel's list. */
  to: string | null;
  status: DeliveryStatus;
  /** It went, or will go, as part of one message about many jobs. */
  folded: boolean;
  attempts: number;
  /** Why the last attempt failed. With `sent`, why only a title and a link went. */
  cause: string | null;
  at: string;
  sentAt: string | null;
  /** For `held` and `retrying`. */
  nextAttemptAt: string | null;
}

export interface NoticeView {
  id: number;
  key: string;
  event: MessageEvent;
  job: string;
  period: string | null;
  at: string;
  /** How many channels it was routed to. */
  channels: number;
}
