import type { Artifact, Input } from "@/lib/decision/report";
import type { Stage } from "@/lib/decision/stages";
import type { Author, OrderStatus } from "@/lib/decision/types";
import type { JobDefinition } from "@/lib/jobs/definition";

export const END_CAUSES = [
  "run_ended",
  "new_facts",
  "newer_period_saved",
  "job_paused",
  "by_person",
  "declined",
  "answers_lapsed",
  "claimant_silent",
  "run_silent",
  "probe_disagrees",
  "webhook_not_sent",
  "webhook_unanswered",
  "source_down",
  "call_not_sent",
  "call_unanswered",
  "restored",
] as const;

export type EndCause = (typeof END_CAUSES)[number];

/** An order names a job, a period and a stage. It never carries a command. */
export interface OrderView {
  id: string;
  job: string;
  period: string;
  fromStage: string;
  /** The stages as the person saw them. A host whose own list differs declines the order. */
  stages: Stage[];
  /** What the new run takes over from the earlier ones. */
  inherits: { input: Input; artifact: Artifact };
  /** Stages that a lead has allowed to be done a second time. */
  repeatStages: string[];
  status: OrderStatus;
  via: JobDefinition["resume"]["via"];
  reason: string;
  by: Author;
  issuedAt: string;
  expiresAt: string;
  claimedAt: string | null;
  claimedBy: string | null;
  startedAt: string | null;
  runId: string | null;
  endedAt: string | null;
  endCause: EndCause | null;
  /** The words of the person who cancelled it, or of the host that declined it. */
  endNote: string | null;
}
