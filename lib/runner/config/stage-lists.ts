import { isLine, needsOf, stageNamed } from "@/lib/rules/decision/stage-graph";
import { stageKey, type Stage } from "@/lib/rules/decision/stages";

/** What the server is told of a host's stages. */
export function bareStages(stages: readonly Stage[]): Stage[] {
  const isGraph = !isLine(stages);
  return stages.map(({ name, kind, needs }) => ({ name, kind, ...(isGraph && needs && { needs }) }));
}

/** The same names and kinds, in the same order, and each needs the same. */
export function sameStages(ours: readonly Stage[], theirs: readonly Stage[]): boolean {
  const isSame = (stage: Stage, index: number): boolean =>
    sameStage(stage, theirs[index]) && sameNeeds(ours, theirs, stage.name);
  return ours.length === theirs.length && ours.every(isSame);
}

function sameStage(ours: Stage, theirs: Stage | undefined): boolean {
  return !!theirs && stageKey(ours.name) === stageKey(theirs.name) && ours.kind === theirs.kind;
}

/** Whether the stage of this name needs the same in both lists, however each says so. */
export function sameNeeds(ours: readonly Stage[], theirs: readonly Stage[], name: string): boolean {
  const keys = (stages: readonly Stage[]): string => needsOf(stages, name).map(stageKey).sort().join("\n");
  return keys(ours) === keys(theirs);
}

/** The host's graph, with the `repeatSafe` marks that only the server's list has. */
export function withMarksOf(known: readonly Stage[], stages: readonly Stage[]): Stage[] {
  return stages.map((stage) => {
    const same = stageNamed(known, stage.name);
    if (!same || same.kind !== stage.kind) return stage;
    return { ...stage, name: same.name, ...(same.repeatSafe && { repeatSafe: same.repeatSafe }) };
  });
}

export function describeStages(stages: readonly Stage[]): string {
  const isGraph = !isLine(stages);
  const needs = (name: string): string => (isGraph ? `, needs ${needsOf(stages, name).join(" and ") || "none"}` : "");
  return stages.map(({ name, kind }) => `${name} (${kind}${needs(name)})`).join(", ");
}
