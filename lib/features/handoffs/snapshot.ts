import { batchesOf, countsMayChange, type Batch } from "@/lib/protocol/batches";
import type { HandoffView, Point, Question } from "@/lib/protocol/handoffs";
import { itemKind } from "@/lib/rules/decision/checklist";
import type { Decision } from "@/lib/rules/decision/decide";
import { EFFECT_STATES, type EffectState } from "@/lib/rules/decision/report";
import { stageMarks } from "@/lib/rules/decision/stage-marks";
import type { ChecklistItem, CustomCheck, GateFacts, JobRules, StageMark, Verdict } from "@/lib/rules/decision/types";

/** How a period stands. It holds none of a record's free text, which an admin must be able to blank. */
export interface Snapshot extends Verdict {
  version: number;
  checklist: ChecklistItem[];
  /** The earliest hand-offs were stored without this. */
  detail?: {
    stages: StageMark[];
    checks: CustomCheck[];
    doneStages: string[];
    effects: Record<EffectState, number>;
    runs: number;
    /** Absent in those from before periods had items. */
    batches?: Batch[];
    countsMayChange?: boolean;
  };
}

export function takeSnapshot({ version, job, items }: GateFacts, decision: Decision): Snapshot {
  const effects = decision.counted.flatMap((run) => run.effects);
  const count = (state: EffectState): number => effects.filter((effect) => effect.state === state).length;
  return {
    version,
    ...decision.verdict,
    checklist: decision.checklist.items,
    detail: {
      stages: stageMarks(job.stages, decision.deciding),
      checks: job.checks,
      doneStages: decision.checklist.doneStages,
      effects: { not_done: count("not_done"), confirmed: count("confirmed"), unknown: count("unknown") },
      runs: decision.runs.filter(({ status }) => status !== "refused").length,
      batches: batchesOf({ items: decision.items, stages: job.stages }),
      countsMayChange: countsMayChange({ items }, decision.verdict),
    },
  };
}

export function questionOf(item: string, job: Pick<JobRules, "stages" | "checks">): Question {
  const found = itemKind(item, job);
  if (found.kind === "custom") return { kind: "custom", text: found.check.question };
  // Without its ID, because viewers and channels read these.
  return found.kind === "item" ? { kind: "item", stage: found.stage } : found;
}

/** A run that has gone silent may have begun items that count as not tried, so those are not known either. */
function batchPoints(batch: Batch, mayChange = false): Point[] {
  const { inDoubt, total } = batch;
  const unsure = inDoubt > 0 && mayChange ? batch.notTried : 0;
  const known = { ...batch, total: total - inDoubt - unsure, inDoubt: 0, notTried: batch.notTried - unsure };
  const unknown = { ...batch, total: inDoubt + unsure, done: 0, refused: 0, leftOut: 0, notTried: unsure };
  return [known, unknown]
    .filter((part) => part.total > 0)
    .map((part) => ({
      kind: "items",
      batch: { ...part, vanished: Math.min(part.vanished, part.notTried) },
      known: part === known,
    }));
}

function isConfirmed(point: Point): boolean {
  if (point.kind === "answer") return point.answer === "yes" || point.answer === "no";
  if (point.kind === "items") return point.known;
  return point.kind === "recorded" || (point.kind === "effects" && point.state !== "unknown");
}

/** Only a Yes or a No that stood, and what the records prove, count as confirmed. */
export function snapshotView({ state, reason, checklist, detail }: Snapshot, job: JobRules): HandoffView["snapshot"] {
  const asked = checklist.map(({ item, answer, given }): Point => {
    const question = questionOf(item, detail ?? job);
    return answer && given
      ? { kind: "answer", question, answer, by: given.by.name, note: given.note }
      : { kind: "unanswered", question, stale: given !== null };
  });
  const recorded = (detail?.doneStages ?? [])
    .filter((stage) => !checklist.some(({ item }) => item === `done:${stage}`))
    .map((stage): Point => ({ kind: "recorded", stage }));
  const items = (detail?.batches ?? []).flatMap((batch) => batchPoints(batch, detail?.countsMayChange));
  // A single effect is its stage's own question over again, and keyed effects are among the items.
  const many = detail && items.length === 0 && EFFECT_STATES.reduce((sum, each) => sum + detail.effects[each], 0) > 1;
  const effects = (many ? EFFECT_STATES : []).flatMap((each): Point[] =>
    detail?.effects[each] ? [{ kind: "effects", state: each, count: detail.effects[each] }] : [],
  );
  const points = [...items, ...asked, ...recorded, ...effects];
  return {
    state,
    reason,
    stages: detail?.stages ?? [],
    confirmed: points.filter(isConfirmed),
    unknown: points.filter((point) => !isConfirmed(point)),
  };
}
