import type { LeaseLoss } from "@/lib/rules/decision/lease";
import type { RefusalCause, RunStatus } from "@/lib/rules/decision/report";
import type { JobView } from "./jobs";
import type { OrderView } from "./orders";

/** What the server knows of one run of a period, for a host to hold against its own journal. */
export interface KnownRun {
  runId: string;
  /** Null where all its records are void. */
  status: RunStatus | null;
  isResume: boolean;
  usedWorkFolder: boolean;
}

export interface LeaseAnswer {
  granted: boolean;
  period: string;
  /** `period` is the one to look at: this one, or the other that holds it up. */
  refusal: { cause: RefusalCause; message: string; period: string } | null;
  /** The order that this start carries out. A start that gave a `claim` has claimed it, and is not yet granted. */
  order: OrderView | null;
  /** The period's earlier runs. */
  runs: KnownRun[];
  job: JobView;
  /** The server's clock. */
  now: string;
  /** Only for the runner. */
  forHost?: NewsForHost;
}

export interface NewsForHost {
  /** Those of `keptRuns` that no resume can need any more. */
  settledRuns: string[];
  /** The job's latest periods that the host is not to start without asking, and why. */
  heldPeriods: [period: string, cause: RefusalCause][];
}

export interface RenewalAnswer {
  held: boolean;
  cause: LeaseLoss | null;
  now: string;
}
