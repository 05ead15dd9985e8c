import type { StageMark } from "@/lib/decision/types";

/** The stage at which the work stands: the first that is neither finished nor reused. */
export function stopStage(stages: StageMark[]): StageMark | undefined {
  const left = stages.filter(({ progress }) => progress !== "finished" && progress !== "reused");
  return left.find(({ progress }) => progress !== "not_begun") ?? left[0];
}
