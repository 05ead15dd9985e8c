import type { Statement } from "@/lib/base/statement";
import type { Artifact, Input } from "@/lib/rules/decision/report";
import type { Stage } from "@/lib/rules/decision/stages";
import type { Author, OrderStatus } from "@/lib/rules/decision/types";

/** `manual` is a command that a person pastes. With `by_hand` there is no runner to take one. */
export const OWN_WAYS = ["manual", "agent", "webhook", "by_hand"] as const;
type OwnWay = (typeof OWN_WAYS)[number];
/** One of our own ways, or the kind of a connector. Only a job of that connector's sources can have its way. */
export type ResumeWay = OwnWay | (string & {});

export const isOwnWay = (via: string): via is OwnWay => OWN_WAYS.includes(via as OwnWay);

/** Whether a claim is followed by a call to another system, which cannot be called back. */
export const isSent = (via: string): boolean => via === "webhook" || !isOwnWay(via);

export const END_CAUSES = [
  "run_ended",
  "new_facts",
  "newer_period_saved",
  "day_passed",
  "job_paused",
  "upstream_changed",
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

export const DECLINE_CODES = [
  "outer_pipeline",
  "input_not_kept",
  "file_unusable",
  "folder_gone",
  "work_folder_gone",
  "arguments_vary",
  "variables_vary",
  "other_arguments",
  "no_environment",
  "cannot_skip",
  "stages_differ",
  "still_running",
  "result_found",
] as const;

/** Why a host ran nothing, as a code that is worded where it is shown. It holds no value and no argument. */
export interface Decline {
  code: (typeof DECLINE_CODES)[number];
  /** The stage that it is about, or the names of the variables. */
  subject?: string;
}

/** An order names a job, a period and stages. It never carries a command. */
export interface OrderView {
  id: string;
  job: string;
  period: string;
  /** The first of `run`. */
  fromStage: string;
  /** The stages to run, in the job's order. The others are reused. */
  run: string[];
  /** The stages as the person saw them. A host whose own list differs declines the order. */
  stages: Stage[];
  /** What the new run takes over from the earlier ones. */
  inherits: { input: Input; artifact: Artifact };
  /** Stages that are to be done again in full, as a lead may allow. */
  repeatStages: string[];
  /** Stages that run again without the items that are done. */
  continuedStages: string[];
  /** The host is to take the variables of the job's latest start, in place of the period's own. */
  latestEnv: boolean;
  status: OrderStatus;
  via: ResumeWay;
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
  /** Set if the product wrote that note. */
  endStatement?: Statement;
  decline: Decline | null;
}
