import type { JobDefinition } from "@/lib/protocol/job-definition";
import type { RunRecord } from "@/lib/protocol/record-schema";

/** A symbol, so that no sender can set it and JSON leaves it out of what is stored and hashed. */
export const ORIGIN = Symbol("origin");

/** The settings that a job's records are judged by. */
export type JudgingRules = Pick<JobDefinition, "stages" | "silenceSeconds" | "maxDurationSeconds">;

export interface Origin {
  importId?: string;
  /** Its row has no run ID, so the import chooses its run. */
  hasDerivedId?: boolean;
  /** It is back in its sheet after a correction, so it is news although it was stored before. */
  putBack?: boolean;
  /** What it was in the install that exported it. A record with no time of its own is dated by that arrival. */
  exported?: { id: string; receivedAt: Date; jobRules?: JudgingRules };
}

export type TracedRecord = RunRecord & { [ORIGIN]?: Origin };
