import { stopStage } from "@/lib/rules/decision/stage-marks";
import { isWriting } from "@/lib/rules/decision/stages";
import type { Reason, StageMark, State, Verdict } from "@/lib/rules/decision/types";

/** The reasons that their state's name would misdescribe. They are counted with that state, and named as here. */
const OWN_NAMES = {
  failed: "failed",
  // The run is known to be over. One that went silent or lost track of its outcome is never called failed.
  partial_write: "failed_may_have_written",
  no_detail: "failed_may_have_written",
  failed_after_last_stage: "failed_may_have_written",
  start_refused: "start_refused",
  stale_input: "stale_input",
  out_of_range: "out_of_range",
} as const satisfies Partial<Record<Reason, string>>;

export type OwnName = (typeof OWN_NAMES)[keyof typeof OWN_NAMES];

export function ownNameOf(reason: Reason): OwnName | undefined {
  return (OWN_NAMES as Partial<Record<Reason, OwnName>>)[reason];
}

/** The key under `states.state` that names a verdict, on a page, in a message and on the command line alike. */
export function stateNameOf({ state, reason }: Verdict): State | OwnName {
  return ownNameOf(reason) ?? state;
}

/** The key of the sentence on what happened. A job's only stage is not named: a wrapped command's is just "run". */
export function sentenceOf(
  reason: Reason,
  stages: StageMark[],
): `states.sentence.${Reason}` | "states.failedAsAWhole" | "graph.stoppedBesideWrite" {
  if (reason !== "partial_write") return `states.sentence.${reason}`;
  if (stages.length === 1) return "states.failedAsAWhole";
  const stage = stopStage(stages);
  return stage && !isWriting(stage) ? "graph.stoppedBesideWrite" : "states.sentence.partial_write";
}
