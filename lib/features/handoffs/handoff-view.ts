import { digest } from "@/lib/base/digest";
import type { Handoff } from "@/lib/platform/database/driver";
import type { Change, HandoffStatus, HandoffView, LeadReview } from "@/lib/protocol/handoffs";
import type { Decision } from "@/lib/rules/decision/decide";
import type { GateFacts } from "@/lib/rules/decision/types";
import { changesSince } from "./changes-since";
import { snapshotView, takeSnapshot, type Snapshot } from "./snapshot";

export type StoredReview = LeadReview & { changes: Change[] };

export function handoffView(row: Handoff, job: string, facts: GateFacts, decision: Decision): HandoffView {
  const frozen = JSON.parse(row.snapshot) as Snapshot;
  const { changes, ...review } = JSON.parse(row.leadReview ?? "{}") as StoredReview;
  const since = changesSince(frozen, takeSnapshot(facts, decision), facts.job);
  return {
    id: row.id,
    job,
    period: facts.period,
    status: row.status as HandoffStatus,
    from: { id: row.fromId, name: row.fromName },
    to: { id: row.toId, name: row.toName },
    condition: row.condition,
    createdAt: row.createdAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
    snapshot: snapshotView(frozen, facts.job),
    changes: row.leadReview ? changes : since,
    seen: digest(JSON.stringify([facts.version, since])),
    review: row.leadReview ? review : null,
  };
}
