import { doneItem, doubtsItem, type Checklist } from "./checklist";
import type { Disagreement, Finding, ProbeReport } from "./findings";
import { skipsDone, type StageItems } from "./judge-items";
import { isWriting, type Stage } from "./stages";
import type { GateFacts, JobRules } from "./types";

/** A finding grows old as fast as a person's own look does. */
export function hasLapsed(job: JobRules, report: ProbeReport, now: number): boolean {
  return now > report.at + job.answerTtlSeconds * 1000;
}

function contradictedItem(
  stages: Stage[],
  { items, doneStages, repeatStages }: Checklist,
  finding: Finding,
): string | null {
  const { probe, result } = finding;
  const answerTo = (item: string): string | null | undefined => items.find((each) => each.item === item)?.answer;
  if (probe === "process") return result === "found" && answerTo("not_running") === "yes" ? "not_running" : null;
  if (probe === "input") return result === "absent" && answerTo("input_ready") === "yes" ? "input_ready" : null;

  const stage = stages.find(({ name }) => name === finding.stage);
  if (
    probe === "host_up" ||
    result === "cannot_tell" ||
    !stage ||
    !isWriting(stage) ||
    repeatStages.includes(stage.name)
  )
    return null;
  const item = doneItem(stage.name);
  const answer = answerTo(item);
  if (answer === "yes") return result === "found" ? null : item;
  // A stage with no item is taken to have written nothing, and a resume would write it. That can be wrong too.
  const takenAsMissing = answer === "no" || (answer === undefined && !doneStages.includes(stage.name));
  return takenAsMissing && result !== "absent" && !stage.repeatSafe ? item : null;
}

/** Where the host's own look contradicts what the gate would act on. */
export function findDisagreements(
  { job, probes }: GateFacts,
  checklist: Checklist,
  items: StageItems[],
  now: number,
): Disagreement[] {
  const findings = probes.filter((report) => !hasLapsed(job, report, now)).flatMap((report) => report.findings);
  const ofStages = findings.flatMap((finding) => {
    // A look for a whole stage's result may well find some of it, where the stage is continued.
    if (items.some((each) => each.stage === finding.stage && skipsDone(each))) return [];
    const item = contradictedItem(job.stages, checklist, finding);
    return item ? { item, probe: finding.probe, result: finding.result } : [];
  });
  const ofItems = items
    .filter(({ contradicted }) => contradicted > 0)
    .map(({ stage }): Disagreement => ({ item: doubtsItem(stage), probe: "check", result: "differs" }));
  return [...ofStages, ...ofItems];
}
