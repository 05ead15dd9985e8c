import { digest } from "@/lib/base/digest";
import type { Handoff } from "@/lib/platform/database/driver";
import { isUnderWay } from "@/lib/protocol/batches";
import type { Change, HandoffStatus, HandoffView, LeadReview } from "@/lib/protocol/handoffs";
import { ITEM_PARTS } from "@/lib/protocol/word-item-counts";
import type { Decision } from "@/lib/rules/decision/decide";
import { EFFECT_STATES } from "@/lib/rules/decision/report";
import type { JobRules, GateFacts } from "@/lib/rules/decision/types";
import { questionOf, snapshotView, takeSnapshot, type Snapshot } from "./snapshot";

function recordChanges({ detail: then }: Snapshot, { detail: now }: Snapshot): Change[] {
  if (!then || !now) return [];
  const stages = now.stages.flatMap(({ name, progress }): Change[] => {
    const from = then.stages.find((stage) => stage.name === name)?.progress ?? "not_begun";
    return from === progress ? [] : [{ kind: "stage", stage: name, from, to: progress }];
  });
  const effects = EFFECT_STATES.filter((state) => then.effects[state] !== now.effects[state]).map((state): Change => ({
    kind: "effects",
    state,
    from: then.effects[state],
    to: now.effects[state],
  }));
  const runs: Change[] = then.runs === now.runs ? [] : [{ kind: "runs", from: then.runs, to: now.runs }];
  // Keyed effects are among the items.
  return [...runs, ...stages, ...(then.batches && now.batches?.length ? [] : effects)];
}

/** People's answers change these counts too, under the same version. A run's progress is told once it has ended. */
function itemChanges({ detail: then }: Snapshot, now: Snapshot): Change[] {
  if (!then?.batches || isUnderWay(now)) return [];
  return (now.detail?.batches ?? []).flatMap((to): Change[] => {
    const from = then.batches?.find(({ stage }) => stage === to.stage) ?? null;
    return ITEM_PARTS.every((part) => from?.[part] === to[part]) ? [] : [{ kind: "items", from, to }];
  });
}

/** An answer that has merely grown old, or was given again alike, is no change of the facts. */
function changesSince(then: Snapshot, now: Snapshot, job: JobRules): Change[] {
  const changes: Change[] = [];
  if (then.reason !== now.reason) {
    const [from, to] = [
      { state: then.state, reason: then.reason },
      { state: now.state, reason: now.reason },
    ];
    changes.push({ kind: "verdict", from, to });
  }
  if (then.version !== now.version) changes.push({ kind: "new_facts" }, ...recordChanges(then, now));
  changes.push(...itemChanges(then, now));

  for (const { item, given, voided } of now.checklist) {
    const before = then.checklist.find((each) => each.item === item);
    if (voided === "heartbeat" && before?.voided !== "heartbeat") changes.push({ kind: "sign_of_life" });
    if (!given || voided === "new_facts") continue;
    const from = before?.answer ?? null;
    if (given.answer === from || given.at === before?.given?.at) continue;
    changes.push({ kind: "answer", question: questionOf(item, job), from, to: given.answer, by: given.by.name });
  }
  return changes;
}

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
    // A batch at work raises the version faster than anyone can read and sign.
    seen: digest(JSON.stringify([isUnderWay(decision.verdict) ? null : facts.version, since])),
    review: row.leadReview ? review : null,
  };
}
