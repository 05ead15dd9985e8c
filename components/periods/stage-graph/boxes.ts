import { groupBy } from "@/lib/base/collections";
import { dependantsOf, inWorkingOrder, needsOf, withUpstream, type GraphStage } from "@/lib/rules/decision/stage-graph";

/** Up to this many stages stand side by side, each in its own box. */
const MOST_ABREAST = 4;
/** With more boxes than this, stages also share a box although they need different ones. */
const MOST_BOXES = 30;

/** `load.orders` is the stage `orders` of the group `load`. A name such as `report.csv` or `Post to x.example` stays whole. */
export function partsOf(name: string): { group: string; own: string } {
  const cut = /\s/.test(name) ? 0 : name.slice(0, -4).lastIndexOf(".") + 1;
  return { group: name.slice(0, cut), own: name.slice(cut) };
}

/** The stages by how many have to run before them, one after another. None needs one of its own level or a later one. */
export function levelsOf<Each extends GraphStage>(stages: readonly Each[]): Each[][] {
  const depths = new Map<string, number>();
  const levels: Each[][] = [];
  for (const stage of inWorkingOrder(stages)) {
    const depth = Math.max(0, ...needsOf(stages, stage.name).map((need) => (depths.get(need) ?? 0) + 1));
    depths.set(stage.name, depth);
    (levels[depth] ??= []).push(stage);
  }
  return levels;
}

export interface Box<Each> {
  stages: Each[];
  /** The positions of the boxes that it needs, but for those that it also needs through another. */
  needs: number[];
}

export interface Boxes<Each> {
  boxes: Box<Each>[];
  /** A line may then stand for only some of the stages of its boxes. */
  isRough: boolean;
  /** The most boxes on one level. */
  abreast: number;
}

/** A box for each stage. On a crowded level, stages with the same `lookOf` and the same place in the graph share one. */
export function boxesOf<Each extends GraphStage>(
  stages: readonly Each[],
  lookOf: (stage: Each) => string,
): Boxes<Each> {
  const levels = levelsOf(stages);
  const gather = (keyOf: (stage: Each) => string): Each[][][] =>
    levels.map((level) => [...groupBy(level, level.length > MOST_ABREAST ? keyOf : ({ name }) => name).values()]);
  const exact = gather((stage) =>
    JSON.stringify([lookOf(stage), needsOf(stages, stage.name), dependantsOf(stages, stage.name)]),
  );
  const rows = exact.flat().length > MOST_BOXES ? gather(lookOf) : exact;
  const groups = rows.flat();

  const positions = new Map(groups.flatMap((group, at) => group.map(({ name }) => [name, at])));
  const neededBoxes = (name: string): number[] => {
    const needs = needsOf(stages, name);
    const indirect = needs.length > 1 ? needs.flatMap((need) => needsOf(stages, need)) : [];
    const implied = new Set(withUpstream(stages, indirect));
    return needs.flatMap((need) => (implied.has(need) ? [] : (positions.get(need) ?? [])));
  };
  return {
    boxes: groups.map((group) => ({
      stages: group,
      needs: [...new Set(group.flatMap(({ name }) => neededBoxes(name)))],
    })),
    isRough: groups.length < exact.flat().length,
    abreast: Math.max(...rows.map((row) => row.length)),
  };
}
