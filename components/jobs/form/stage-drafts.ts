import { stageNamed, withDownstream } from "@/lib/rules/decision/stage-graph";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";

/** It has what it needs by position, because a name that is being typed can be blank or the same as another. */
export type StageDraft = Omit<Stage, "needs"> & { needs?: number[] };

export function stageDrafts(stages: Stage[]): StageDraft[] {
  const positionOf = (name: string): number => stages.findIndex((stage) => stage === stageNamed(stages, name));
  return stages.map(({ needs, ...stage }) => (needs ? { ...stage, needs: needs.map(positionOf) } : stage));
}

export function stagesOf(drafts: StageDraft[]): Stage[] {
  return drafts.map(({ needs, ...stage }) =>
    needs ? { ...stage, needs: needs.flatMap((at) => drafts[at]?.name ?? []) } : stage,
  );
}

export const writes = ({ name, kind }: StageDraft): boolean => isWriting({ name, kind });

const stageBefore = (at: number): number[] => (at > 0 ? [at - 1] : []);

export const needsAt = (drafts: StageDraft[], at: number): number[] => drafts[at]?.needs ?? stageBefore(at);

/** Needing only the stage before goes without saying, so a line stays a plain list. */
function needing(draft: StageDraft, at: number, needs: number[]): StageDraft {
  const sorted = [...new Set(needs)].sort((a, b) => a - b);
  return { ...draft, needs: String(sorted) === String(stageBefore(at)) ? undefined : sorted };
}

export function withNeeds(drafts: StageDraft[], at: number, needs: number[]): StageDraft[] {
  return drafts.map((draft, index) => (index === at ? needing(draft, at, needs) : draft));
}

/** The positions of the stage and of all that depends on it. To need one of them would make a circle. */
export function downstreamOf(drafts: StageDraft[], at: number): number[] {
  const numbered = drafts.map((_, index) => ({ name: String(index), needs: needsAt(drafts, index).map(String) }));
  return withDownstream(numbered, [String(at)]).map(Number);
}

/** Keeps the stages at these positions, in this order. One that needed a stage that goes now needs what that one did. */
function rearranged(drafts: StageDraft[], kept: number[]): StageDraft[] {
  const isPlainList = drafts.every(({ needs }) => !needs);
  const keptNeeds = (at: number): number[] =>
    needsAt(drafts, at).flatMap((need) => (kept.includes(need) ? kept.indexOf(need) : keptNeeds(need)));
  return kept.flatMap((from, to) => {
    const draft = drafts[from];
    if (!draft) return [];
    return isPlainList ? draft : needing(draft, to, keptNeeds(from));
  });
}

/** In a line, this changes when the stage runs. In a graph it only changes the list. */
export function movedUp(drafts: StageDraft[], at: number): StageDraft[] {
  return rearranged(drafts, [...drafts.keys()].toSpliced(at - 1, 2, at, at - 1));
}

export function without(drafts: StageDraft[], at: number): StageDraft[] {
  return rearranged(drafts, [...drafts.keys()].toSpliced(at, 1));
}
