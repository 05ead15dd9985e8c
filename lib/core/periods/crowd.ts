// A period with many runs is a crowd. Its row says which few runs a new record has to be judged with, and what the others
// add up to, so that a record costs the same however many there are. It is a cache, which a load of all runs makes anew.
import { digest } from "@/lib/base/digest";
import type { Job } from "@/lib/core/jobs/job";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { RULES_VERSION } from "@/lib/rules/decision/judge-period";
import type { RunTotals } from "@/lib/rules/decision/run-totals";

/** The runs that are taken not to change. Only the samples among them are loaded. */
export interface RestingRuns {
  samples: string[];
  /** Of those that are not loaded. */
  totals: RunTotals;
  /** Of the same: `sumOfSubstances`. */
  substance: string;
  /** When the last began that was not refused. */
  lastBeganAt: number;
  /** The span in which time changes none of their verdicts. */
  from: number;
  until: number;
}

export interface Crowd {
  /** `basisOf` its job. */
  basis: string;
  /** The IDs of the runs that may get further records, the last to get one first. */
  open: string[];
  resting: RestingRuns;
}

export function crowdOf({ crowd }: PeriodRecord): Crowd | null {
  return crowd ? (JSON.parse(crowd) as Crowd) : null;
}

/** What a run's verdict depends on, besides the time and its own period's facts. */
export function basisOf({ definition, formerStages, confirmed, sourceStaleAt }: Job): string {
  const rules = [RULES_VERSION, definition, formerStages, confirmed, !sourceStaleAt];
  return digest(JSON.stringify(rules)).slice(0, 22);
}
