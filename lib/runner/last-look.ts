import { isWriting, stageKey, type Stage } from "@/lib/decision/stages";
import type { OrderView } from "@/lib/resumes/views";
import type { Host } from "./host";
import { requireNoLiveStage } from "./live-stages";
import { runCheck } from "./probes/run-check";
import type { RunPlan } from "./run-plan";

/** The person's answers may be hours old. This throws if the host now sees that the resume would write twice. */
export async function takeLastLook(
  host: Host,
  { job, period, folder, firstStage }: RunPlan,
  order: OrderView,
): Promise<void> {
  // First, or a stage could write after its destination was looked at.
  await requireNoLiveStage(folder);
  const mustNotRepeat = (stage: Stage): boolean =>
    isWriting(stage) && !stage.repeatSafe && !order.repeatStages.map(stageKey).includes(stageKey(stage.name));

  const passedAgain = job.wrapped?.skips === false && order.stages.slice(0, firstStage).find(mustNotRepeat);
  if (passedAgain) {
    throw new Error(`The command can only start from its beginning, so it would do "${passedAgain.name}" again.`);
  }

  const ahead = order.stages.slice(firstStage).filter(mustNotRepeat);
  const findings = await Promise.all(ahead.map((stage) => runCheck(host, job, period, stage.name)));
  const found = findings.find(({ result }) => result === "found");
  if (!found) return;
  const detail = found.detail ? ` (${found.detail})` : "";
  throw new Error(`The check of "${found.stage}" now finds its result${detail}, which the order would write again.`);
}
