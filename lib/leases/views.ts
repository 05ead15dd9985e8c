import type { LeaseLoss } from "@/lib/decision/lease";
import type { RefusalCause } from "@/lib/decision/report";
import type { JobView } from "@/lib/jobs/views";

export interface LeaseAnswer {
  granted: boolean;
  period: string;
  /** `period` is the one to look at: this one, or the other that holds it up. */
  refusal: { cause: RefusalCause; message: string; period: string } | null;
  job: JobView;
  /** The server's clock. */
  now: string;
}

export interface RenewalAnswer {
  held: boolean;
  cause: LeaseLoss | null;
  now: string;
}
