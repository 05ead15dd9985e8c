import { z } from "zod";
import { stageName } from "@/lib/base/fields";
import { issueOf, saying } from "@/lib/base/invalid";
import { jobError } from "@/lib/i18n/en/job-errors";
import { circleIn, stageNamed, type GraphStage } from "@/lib/rules/decision/stage-graph";
import { MOST_STAGES } from "@/lib/rules/decision/stages";

export const stageNeeds = z.array(stageName, saying(jobError("stageNeedsList"))).max(MOST_STAGES);

/** For `superRefine` on any list of stages. */
export function checkStageGraph(list: GraphStage[], context: z.RefinementCtx): void {
  if (list.length > MOST_STAGES || !list.some(({ needs }) => needs)) return;
  // A copy, because the graph of a list is remembered, and masking may yet change this one.
  const stages = [...list];
  for (const [at, { name, needs = [] }] of stages.entries()) {
    const unknown = needs.find((needed) => !stageNamed(stages, needed));
    if (unknown !== undefined)
      return context.addIssue(issueOf(jobError("neededStageUnknown", { stage: name, name: unknown }), [at, "needs"]));
  }
  const circle = circleIn(stages);
  if (!circle) return;
  const at = stages.findIndex(({ name, needs }) => needs && circle.includes(name));
  const key = circle.some((name) => !stageNamed(stages, name)?.needs) ? "stageCircleByDefault" : "stageCircle";
  context.addIssue(issueOf(jobError(key, { way: circle.join(" → ") }), [at, "needs"]));
}
