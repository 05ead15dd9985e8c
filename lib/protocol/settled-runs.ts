import { z } from "zod";
import { identifier, jobName } from "@/lib/base/fields";

/** A host asks this before it removes what it keeps of these runs. */
export const settledRunsInput = z.object({ job: jobName, runIds: z.array(identifier).max(1000) });

export interface SettledRuns {
  /** The runs whose periods are done or closed. */
  settled: string[];
  /** The runs that the server has no record of. */
  unknown: string[];
  /** The database has been put back from a backup at some time, so it may lack runs that it once had. */
  wasRestored: boolean;
}
