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
  };
}

export function takeSnapshot({ version, job }: GateFacts, decision: Decision): Snapshot {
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
    },
  };
}

export function questionOf(item: string, job: Pick<JobRules, "stages" | "checks">): Question {
  const found = itemKind(item, job);
  return found.kind === "custom" ? { kind: "custom", text: found.check.question } : found;
}

function isConfirmed(point: Point): boolean {
  if (point.kind === "answer") return point.answer !== "cannot_tell";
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
  // A single effect is its stage's own question over again.
  const many = detail && EFFECT_STATES.reduce((sum, each) => sum + detail.effects[each], 0) > 1;
  const effects = (many ? EFFECT_STATES : []).flatMap((each): Point[] =>
    detail?.effects[each] ? [{ kind: "effects", state: each, count: detail.effects[each] }] : [],
  );
  const points = [...asked, ...recorded, ...effects];
  return {
    state,
    reason,
    stages: detail?.stages ?? [],
    confirmed: points.filter(isConfirmed),
    unknown: points.filter((point) => !isConfirmed(point)),
  };
}
