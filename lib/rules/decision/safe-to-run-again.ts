import { type Stage, isWriting } from "./stages";

/** A poller or a sync: no stage minds a repeat, and each run covers what earlier ones missed. */
export function isSafeToRunAgain({ stages, catchUp }: { stages: Stage[]; catchUp?: "each" | "latest" }): boolean {
  return catchUp === "latest" && stages.every((stage) => !isWriting(stage) || stage.repeatSafe !== undefined);
}
