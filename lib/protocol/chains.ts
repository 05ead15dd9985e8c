import type { Verdict } from "@/lib/rules/decision/types";

export interface ChainNode {
  job: string;
  /** Null where the job has no period for it yet, and no schedule that would name one. */
  period: string | null;
  /** Null where nothing is known of that period yet: it has no page, and must not look as if it were fine. */
  verdict: Verdict | null;
  jobConfirmed: boolean;
  /** The jobs in this chain that it needs. */
  needs: string[];
}

/** One period of a job, with all that comes after it and all that those need. Each job comes after the jobs it needs. */
export interface Chain {
  job: string;
  period: string | null;
  nodes: ChainNode[];
}

/** A job's open stops for which no start was recorded. */
export interface MissedPeriods {
  from: string;
  to: string;
  count: number;
}
