import type { Expirable } from "@/lib/protocol/sources";
import type { HermesAttempt, HermesJob } from "./sync-schema";

/** What became of an attempt's delivery. Before Hermes noted it, `not_recorded` is all that can be said of most. */
export type Delivery = "failed" | "no_target" | "queued" | "unconfirmed" | "delivered" | "none" | "not_recorded";

export interface AttemptEvidence extends HermesAttempt, Expirable {
  /** Null unless it completed. */
  delivery: Delivery | null;
  /** What its last record said, and that record's time. */
  recorded: { digest: string; at: number };
}

export interface JobEvidence extends HermesJob {
  host: string;
  profile: string;
  /** Stands for the definition that it was last given. */
  defined: string;
  delivers: boolean;
}
