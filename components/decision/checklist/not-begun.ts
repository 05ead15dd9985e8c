import { sightingsOf } from "@/components/decision/findings/sightings";
import type { DecisionView } from "@/lib/protocol/periods";
import { doneItem } from "@/lib/rules/decision/checklist";
import type { StageMark } from "@/lib/rules/decision/types";

/** The stages still asked about that no run has begun, by every record, and of which the host has found nothing. */
export function unansweredNotBegun({ stages, runs, orders, reason, checklist, probes }: DecisionView): string[] {
  const started = runs.filter(({ status }) => status !== "refused");
  // Something may have run that left no record.
  if (started.length === 0 || reason === "restored" || orders.some(({ status }) => status === "unknown")) return [];
  const found = sightingsOf(probes).filter(({ result }) => result === "found" || result === "differs");
  const notBegun = (marks: StageMark[], stage: string): boolean =>
    marks.some(({ name, progress }) => name === stage && progress === "not_begun");
  return stages
    .map(({ name }) => name)
    .filter(
      (stage) =>
        checklist.some(({ item, answer }) => item === doneItem(stage) && !answer) &&
        notBegun(stages, stage) &&
        started.every((run) => notBegun(run.stages, stage)) &&
        !found.some(({ item }) => item === doneItem(stage)),
    );
}
