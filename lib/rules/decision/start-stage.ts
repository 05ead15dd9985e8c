import { type Stage, isWriting, stageIndex, stageKey } from "./stages";

interface Ordered {
  stages: Stage[];
  fromStage: string;
  repeatStages: string[];
}

/** Whether doing the stage under this order, where it is done already, would be work done twice. */
export function mustNotRepeat(stage: Stage, { repeatStages }: Pick<Ordered, "repeatStages">): boolean {
  return isWriting(stage) && !stage.repeatSafe && !repeatStages.map(stageKey).includes(stageKey(stage.name));
}

/** The first stage that a job would do twice if it met this order by starting from its top. */
export function repeatedFromTop(order: Ordered): Stage | undefined {
  return order.stages.slice(0, stageIndex(order.stages, order.fromStage)).find((stage) => mustNotRepeat(stage, order));
}
