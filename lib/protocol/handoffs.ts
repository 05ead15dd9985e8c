import type { EffectState } from "@/lib/rules/decision/report";
import type { Answer, Author, StageMark, StageProgress, Verdict } from "@/lib/rules/decision/types";
import type { Batch } from "./batches";
import type { ResumeExtent } from "./resume-words";

/** `returned`: its recipient was removed, or made a viewer. */
export type HandoffStatus = "open" | "accepted" | "withdrawn" | "sent_back" | "returned";

/** A checklist item, with what is needed to word it after the job has changed. */
export type Question =
  | { kind: "was_due" | "host_ready" | "not_running" | "input_ready" | "upstream_ready" }
  | { kind: "notepad_agrees" | "newer_safe" | "same_work" | "rest_safe" | "resend_allowed" }
  | { kind: "saved" | "sent" | "items" | "item" | "vanished" | "rest_done"; stage: string }
  | { kind: "custom"; text: string };

/** One thing that was confirmed, or was unknown. */
export type Point =
  | { kind: "answer"; question: Question; answer: Answer; by: string; note: string | null }
  | { kind: "unanswered"; question: Question; stale: boolean }
  /** The records prove it, so nobody was asked. */
  | { kind: "recorded"; stage: string }
  | { kind: "effects"; state: EffectState; count: number }
  /** The part of a stage's items that is known, or the part that is not. */
  | { kind: "items"; batch: Batch; known: boolean };

/** How the facts differ from those that a hand-off froze. */
export type Change =
  | { kind: "verdict"; from: Verdict; to: Verdict }
  | { kind: "stage"; stage: string; from: StageProgress; to: StageProgress }
  | { kind: "effects"; state: EffectState; from: number; to: number }
  /** `from` is null for a stage that had no items then. */
  | { kind: "items"; from: Batch | null; to: Batch }
  | { kind: "runs"; from: number; to: number }
  | { kind: "answer"; question: Question; from: Answer | null; to: Answer; by: string }
  | { kind: "new_facts" | "sign_of_life" };

export interface LeadReview {
  outcome: "signed_off" | "sent_back";
  by: Author;
  at: string;
  /** A sign-off's note, or why it was sent back. */
  note: string | null;
  /** Its author signed it, there being no other lead. */
  selfSigned: boolean;
}

export interface HandoffView {
  id: string;
  job: string;
  period: string;
  status: HandoffStatus;
  from: Author;
  to: Author;
  /** What would allow a resume. */
  condition: string;
  createdAt: string;
  endedAt: string | null;
  /** As things stood when it was made. */
  snapshot: Verdict & { stages: StageMark[]; confirmed: Point[]; unknown: Point[] };
  /** Since the snapshot: up to its review, or up to now while it waits for one. */
  changes: Change[];
  /** Names the facts as they are now. A sign-off that gives another is refused. */
  seen: string;
  review: LeadReview | null;
}

export function awaitsSignOff({ status, review }: Pick<HandoffView, "status" | "review">): boolean {
  return review === null && (status === "open" || status === "accepted");
}

export interface ListedHandoff extends HandoffView {
  /** The period now. */
  current: Verdict & { owner: string | null; jobConfirmed: boolean };
  timeZone: string | null;
}

export interface WaitingApproval extends Verdict, ResumeExtent {
  job: string;
  period: string;
  /** The reader answered an item, so another lead has to approve. */
  answeredByReader: boolean;
}

/** A lead's word on a resume whose checklist the reader filled in. */
export interface Ruling extends Verdict {
  job: string;
  period: string;
  by: Author;
  /** Null for an approval. */
  declinedFor: string | null;
}

export const HANDOFF_LISTS = ["toAccept", "sentBack", "toSign", "held", "others", "finished"] as const;
export type HandoffList = (typeof HANDOFF_LISTS)[number];

export interface HandoffsPage {
  /** Each hand-off is in the first list that it fits. */
  lists: Record<HandoffList, { items: ListedHandoff[]; total: number }>;
  approvals: WaitingApproval[];
  rulings: Ruling[];
  otherLeadExists: boolean;
}

export type WaitingCounts = Record<"toAccept" | "sentBack" | "toSign" | "toApprove" | "approved" | "declined", number>;

/** Where a resume stands with the leads. */
export interface ApprovalRequest {
  /** The leads who have answered no item, and so can approve or decline. */
  approverIds: string[];
  declined: { by: Author; at: string; reason: string } | null;
}
