export const MESSAGE_EVENTS = [
  "opened",
  "reminder",
  "escalated",
  "taken",
  "recovered",
  "burst",
  "summary",
  "handoff",
  "test",
] as const;
export type MessageEvent = (typeof MESSAGE_EVENTS)[number];

/** Plain text throughout. Each channel escapes it in its own way, and cuts it to its own limits. */
export interface Message {
  /** The same on each attempt, so that a receiver can drop a repeat. */
  id: string;
  /** The same for all messages about one alert, so that its recovery can close it. */
  key: string;
  event: MessageEvent;
  at: Date;
  urgent: boolean;
  title: string;
  /** The most important first, because the end is what gets cut. */
  lines: string[];
  link: { url: string; label: string } | null;
  /** For programs. */
  about: { job: string; period: string | null; state: string | null; reason: string | null } | null;
  /** A person's own e-mail address. An e-mail channel sends to it instead of its list. */
  to: string | null;
  /** It must page, though the incident that its key has opened may be acknowledged. */
  pagesAgain?: boolean;
}

/** A cause never holds an address or a secret: people other than admins read it. */
export type SendOutcome =
  | { outcome: "sent" }
  /** Trying again may help. */
  | { outcome: "failed"; cause: string; retryAfterSeconds?: number }
  /** It will not, until the channel's settings are mended. `final`: some have it already, so it is never sent again. */
  | { outcome: "refused"; cause: string; final?: true };
