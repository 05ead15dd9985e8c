import type { Phrase } from "@/lib/base/statement";
import type { Answer, Author, Reason, Verdict } from "@/lib/rules/decision/types";
import type { AuditAction } from "./audit";
import type { Batch } from "./batches";
import type { ListedHandoff, Question } from "./handoffs";
import type { UnwatchedSpan } from "./health";
import type { CountedRuling } from "./item-rulings";
import type { TagView } from "./periods";
import type { Timeline } from "./timeline";

export const LONGEST_SHIFT_DAYS = 31;

/** The first few hundred, and how many there are. */
export interface Part<Item> {
  items: Item[];
  total: number;
}

export interface ShiftStop {
  job: string;
  period: string;
  at: string;
  stoppedAs: Verdict;
  current: Verdict;
  owner: string | null;
}

export interface OpenItem extends Verdict {
  job: string;
  period: string;
  since: string;
  owner: string | null;
  /** Only where it has items, and no run is at work on them. */
  batches?: Batch[];
  /** Set where its job does not have the report's tag: the jobs with the tag that it keeps from running. */
  holds?: string[];
  /** It only waits for another job or a plan. */
  waiting?: true;
}

export interface ShiftDecision {
  at: string;
  action: AuditAction;
  by: string;
  job: string;
  period: string | null;
  answer: { question: Question; answer: Answer } | null;
  /** Only for a decision about items. */
  items?: CountedRuling;
  closedAs: Reason | null;
  stage: string | null;
  /** Only for a resume, or the approval of one: the stages that it runs. */
  run?: string[];
  selfSigned: boolean;
  /** Only for what happened to a plan. */
  planId?: string;
  /** What people wrote: a recipient, a condition, a reason, a note. */
  said: Phrase[];
}

export interface Signature {
  id: string;
  from: string;
  to: string;
  by: Author;
  at: string;
  note: string | null;
  selfSigned: boolean;
}

export interface ShiftReport {
  /** `from` is in the window and `to` is not. */
  from: string;
  to: string;
  tag?: TagView;
  /** Its first rows. A report that an earlier release signed has none. */
  timeline?: Timeline;
  /** States and open items are as of this moment. */
  madeAt: string;
  unwatched: UnwatchedSpan[];
  /** False where no server was checking schedules at `madeAt`, a time that `unwatched` does not hold yet. */
  watching: boolean;
  stops: Part<ShiftStop>;
  decisions: Part<ShiftDecision>;
  /** Those made in the window. */
  handoffs: Part<ListedHandoff>;
  /** All that stopped before the window's end and is stopped still, however long ago. */
  open: Part<OpenItem> & {
    /** Set where some of `total` only wait. They come last. */
    waiting?: number;
  };
  /** Names the content, but for the timeline, which every run changes. A sign-off that gives another is refused. */
  seen: string;
  signature: Signature | null;
}

export interface ShiftPage {
  report: ShiftReport;
  /** The latest signed reports with the same tag. */
  signed: Signature[];
  otherLeadExists: boolean;
}
