import type { Artifact, Report } from "@/lib/rules/decision/report";
import type { Stage } from "@/lib/rules/decision/stages";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import { stageEffects } from "./stage-effects";
import type { StageReport } from "./stage-report";

const MOST_NOTES = 100;

export interface StageFacts {
  stage: Stage;
  report: StageReport;
  /** Null until it has ended. */
  end: CommandEnd | null;
}

/** What the stages so far have said, as the fields of a record. */
export function runFacts(stages: readonly StageFacts[]): Report {
  const facts: Report = {};
  for (const { stage, report, end } of stages) {
    const effects = stageEffects(stage, report, end);
    if (effects.length) facts.effects = [...(facts.effects ?? []), ...effects];
    if (report.input) facts.input = { ...facts.input, ...report.input };
    if (end?.how === "nothing_to_do") facts.input = { ...facts.input, rows: 0, emptyConfirmed: true };
    if (end?.how === "nothing_to_do" && end.skippedBy) facts.skippedBy = end.skippedBy;
    if (report.artifact) facts.artifact = addArtifact(facts.artifact, report.artifact);
    if (report.costUsd !== undefined) facts.costUsd = (facts.costUsd ?? 0) + report.costUsd;
    if (report.notes) facts.notes = [...(facts.notes ?? []), ...report.notes].slice(-MOST_NOTES);
    if (report.notepad) facts.notepad = { ...facts.notepad, ...report.notepad };
    if (report.nextOwner) facts.nextOwner = report.nextOwner;
    if (report.resumeWhen) facts.resumeWhen = report.resumeWhen;
  }
  return facts;
}

/** One artifact's passed check says nothing of the next. */
function addArtifact(earlier: Artifact | undefined, later: Artifact): Artifact {
  const isAnother = earlier?.location && later.location && earlier.location !== later.location;
  return isAnother ? { check: "unchecked", ...later } : { ...earlier, ...later };
}
