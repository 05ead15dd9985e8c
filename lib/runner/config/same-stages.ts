import { stageKey, type Stage } from "@/lib/rules/decision/stages";

/** The same names and kinds, in the same order. */
export function sameStages(ours: readonly Stage[], theirs: readonly Stage[]): boolean {
  return ours.length === theirs.length && ours.every((stage, index) => sameStage(stage, theirs[index]));
}

export function sameStage(ours: Stage, theirs: Stage | undefined): boolean {
  return !!theirs && stageKey(ours.name) === stageKey(theirs.name) && ours.kind === theirs.kind;
}

export function describeStages(stages: readonly Stage[]): string {
  return stages.map(({ name, kind }) => `${name} (${kind})`).join(", ");
}
