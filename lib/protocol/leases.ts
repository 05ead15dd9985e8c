import { z } from "zod";
import { identifier, instant, jobName, label, periodName } from "@/lib/base/fields";
import type { LeaseLoss } from "@/lib/rules/decision/lease";
import type { RefusalCause, RunStatus } from "@/lib/rules/decision/report";
import type { JobView } from "./jobs";
import type { OrderView } from "./orders";
import { runStages } from "./record-schema";

export const leaseInput = z.object({
  job: jobName,
  period: periodName.optional(),
  runId: identifier,
  host: label(255).optional(),
  startedAt: instant.optional(),
  /** The start carries out this order, from the order's stage. */
  orderId: identifier.optional(),
  stages: runStages.optional(),
  /** What only the runner says. */
  runner: z
    .object({
      kind: z.enum(["wrapped", "stages"]),
      mentionsPeriod: z.boolean(),
      /** It can leave out the stages that an order reuses. */
      canSkip: z.boolean(),
      /** It asks again when it is told to. */
      canWait: z.boolean().optional(),
      /** The secret with which it claims an order that it finds. */
      claim: identifier,
      hostKey: identifier,
      /** The host's clock as the runner started. Its records go by the server's, so this is not `startedAt`. */
      hostTime: instant,
      atTerminal: z.boolean(),
      emptiedOutputOf: identifier.optional(),
      schedule: z.object({ cron: label(200), timeZone: label(100) }).optional(),
      /** Runs that began on this host, and of which no process is left. */
      deadRuns: z.array(identifier).max(100),
      /** The starts whose arguments the host keeps, each with the names of the variables that differ in this one. */
      keptRuns: z.array(z.tuple([identifier, z.array(label(200)).max(50)])).max(1000),
    })
    .optional(),
});

export type LeaseInput = z.infer<typeof leaseInput>;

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
  /** Set where the refusal may not last: the start is to ask again after this long, with the same run ID. */
  askAgainSeconds?: number;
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
