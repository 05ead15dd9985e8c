import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import type { StageReport } from "./stage-report";

/** Why the run cannot go on after this stage, with the stage's own words first; null if the stage has finished. */
export function stopReason(
  stage: Stage,
  period: string,
  report: StageReport,
  end: CommandEnd,
  outputFault?: string,
): string | null {
  const faults = [endFault(end), outputFault].filter(Boolean).join(", and ");
  const cause = faults || (end.how === "nothing_to_do" ? null : reportFault(stage, period, report));
  if (!cause) return null;
  const ours = `Stage "${stage.name}" ${cause.replace(/\.$/, "")}.`;
  return report.reason ? `${report.reason} (${ours})` : ours;
}

function endFault(end: CommandEnd): string | null {
  if (end.how === "nothing_to_do") return null;
  if (end.how !== "exited") return end.cause;
  return end.code === 0 ? null : (end.cause ?? `exited with code ${end.code}`);
}

/** An exit code of 0 is not proof. */
function reportFault(stage: Stage, period: string, { flaw, input, artifact, effects }: StageReport): string | null {
  if (flaw) return `wrote a report that cannot be read: ${flaw}`;
  if (input?.rows === 0 && !input.emptyConfirmed) return "found no rows, and did not confirm that there are none";
  if (input?.rows && input.emptyConfirmed) return "reported both rows and an empty input";
  if (artifact?.check === "failed") return "left an artifact that failed its check";
  if (artifact?.period && artifact.period !== period) return `left an artifact for another period, ${artifact.period}`;
  if (!isWriting(stage) && effects.length) return `reported an effect, but its kind is ${stage.kind}`;

  if (effects.some((effect) => effect.state === "unknown")) return "exited with code 0, but left an effect unknown";
  if (effects.some((effect) => effect.state === "not_done")) return "exited with code 0, but left an effect not done";
  if (stage.kind === "external" && !effects.length) return "exited with code 0, but did not confirm its effect";
  return null;
}
