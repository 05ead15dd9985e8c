import { asNotes, joinPhrases, shorten, type Phrase, type Statement } from "@/lib/base/statement";
import { DEFAULT_KEY, type Artifact, type Report, type Effect, type EffectState } from "@/lib/rules/decision/report";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { CommandEnd } from "@/lib/runner/system/run-command";
import { runSays, stageDid } from "@/lib/runner/system/run-says";
import type { StageReport } from "./stage-report";

const MOST_NOTES = 100;
const LONGEST_NOTE = 2000;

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

    if (report.notepad) facts.notepad = { ...facts.notepad, ...report.notepad };
    if (report.nextOwner) facts.nextOwner = report.nextOwner;
    if (report.resumeWhen) facts.resumeWhen = report.resumeWhen;
  }
  const notes = stages.flatMap(({ report }) => report.notes ?? []).slice(-MOST_NOTES);
  return notes.length > 0 ? { ...facts, ...asNotes(notes.map((note) => shorten(note, LONGEST_NOTE))) } : facts;
}

/** One artifact's passed check says nothing of the next. */
function addArtifact(earlier: Artifact | undefined, later: Artifact): Artifact {
  const isAnother = earlier?.location && later.location && earlier.location !== later.location;
  return isAnother ? { check: "unchecked", ...later } : { ...earlier, ...later };
}

/** The effects to record for a stage, from what it has said. `end` is null until it has ended. */
export function stageEffects(stage: Stage, report: StageReport, end: CommandEnd | null): Effect[] {
  const whole = (state: EffectState): Effect => ({ key: DEFAULT_KEY, stage: stage.name, state });
  if (end?.how === "never_started" || end?.how === "nothing_to_do") return isWriting(stage) ? [whole("not_done")] : [];

  // A stage that was refused may have tried again, so "not done" counts only as its last word. Over 128 is how a shell
  // tells of a killed child, and 124 is how `timeout` does.
  const hadLastWord = end?.how === "exited" && end.code <= 128 && end.code !== 124 && !report.flaw;
  const counted = (state: EffectState): EffectState => (state === "not_done" && !hadLastWord ? "unknown" : state);
  const effects = report.effects.map((effect): Effect => ({
    ...effect,
    stage: stage.name,
    state: counted(effect.state),
  }));
  const states = [...effects.map(({ state }) => state), ...(report.items ? [counted(report.items.effect)] : [])];
  const allAre = (state: EffectState): boolean => states.length > 0 && states.every((each) => each === state);

  // A confirmed save could never be taken back, not even by a person who has removed a bad file.
  if (stage.kind === "save") return !allAre("not_done") ? [] : effects.length > 0 ? effects : [whole("not_done")];
  if (stage.kind !== "external") return end ? effects : [];

  if (effects.some((effect) => effect.key === DEFAULT_KEY)) return effects;
  // Where the stage names its own effects, only its clean end shows that it made no others.
  if (hadLastWord && end.code === 0 && allAre("confirmed")) return [whole("confirmed"), ...effects];
  return [whole(allAre("not_done") ? "not_done" : "unknown"), ...effects];
}

/** Why the run cannot go on after this stage, with the stage's own words first; null if the stage has finished. */
export function stopReason(
  stage: Stage,
  period: string,
  report: StageReport,
  end: CommandEnd,
  outputFaults: Phrase[] = [],
): Phrase | null {
  const isIdle = end.how === "nothing_to_do";
  const seen = [endFault(end), ...outputFaults, isIdle ? null : report.items?.fault].flatMap((fault) => fault ?? []);
  const faults = seen.length > 0 || isIdle ? seen : [reportFault(stage, period, report) ?? []].flat();
  if (faults.length === 0) return null;
  const ours = joinPhrases(faults.map((fault) => stageDid(stage, fault)));
  return report.reason ? runSays("withJobsWords", { job: report.reason, ours }) : ours;
}

function endFault(end: CommandEnd): Statement | null {
  if (end.how === "nothing_to_do") return null;
  if (end.how !== "exited") return end.cause;
  return end.code === 0 ? null : (end.cause ?? runSays("exited", { code: end.code }));
}

/** An exit code of 0 is not proof. */
function reportFault(
  stage: Stage,
  period: string,
  { flaw, input, artifact, effects, items }: StageReport,
): Statement | null {
  if (flaw) return runSays("reportUnreadable", { why: flaw });
  if (input?.rows === 0 && !input.emptyConfirmed) return runSays("noRows");
  if (input?.rows && input.emptyConfirmed) return runSays("rowsAndEmpty");
  if (artifact?.check === "failed") return runSays("artifactInvalid");
  if (artifact?.period && artifact.period !== period)
    return runSays("artifactOfOtherPeriod", { period: artifact.period });
  if (!isWriting(stage) && effects.length) return runSays("effectOutsideWrite", { kind: stage.kind });

  if (effects.some((effect) => effect.state === "unknown")) return runSays("effectUnknown");
  if (effects.some((effect) => effect.state === "not_done")) return runSays("effectNotDone");
  if (stage.kind === "external" && !effects.length && !items) return runSays("effectUnconfirmed");
  return null;
}
