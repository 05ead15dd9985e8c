import { randomBytes } from "node:crypto";
import type { JobDefinition } from "@/lib/protocol/job-definition";
import type { HostJob } from "@/lib/runner/config/load-config";
import type { PeriodFolder } from "@/lib/runner/state/period-folder";
import type { Streams } from "@/lib/runner/streams/streams";
import type { RunSocket } from "./run-socket";

/** All that is settled before a run's first record. */
export interface RunPlan {
  job: HostJob;
  period: string;
  runId: string;
  orderId?: string;
  /** The position of the first stage to run. */
  firstStage: number;
  /** The stages that the order allows a second time, although they have written. */
  repeatStages?: string[];
  folder: PeriodFolder;
  /** For the run's sockets, pipes and passing files. Null where this host has no room for any. */
  scratch: string | null;
  /** The start's input and output. Null for a host inside another program, which has none of its own. */
  streams: Streams | null;
  /** That of the period's own start, in a resume. */
  umask?: number;
  silenceSeconds: number;
  retry?: JobDefinition["retry"];
  /** Open while the stages run. */
  socket?: RunSocket | null;
}

/** Such as `20261003T000002Z-9f3a1c7e`. */
export function newRunId(): string {
  return `${new Date().toISOString().replace(/[-:]|\.\d+/g, "")}-${randomBytes(4).toString("hex")}`;
}
