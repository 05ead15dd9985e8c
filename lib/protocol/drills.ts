import type { Statement } from "@/lib/base/statement";

export const DRILLS = ["input_missing", "destination_unwritable", "notify_fails", "double_start"] as const;

export interface DrillInput {
  host: string;
  /** `skipped`: the job has no stage that this drill is about. `cannot_tell`: the destination could not be read. */
  results: {
    drill: (typeof DRILLS)[number];
    outcome: "passed" | "failed" | "skipped" | "cannot_tell";
    detail: string;
    detailStatement?: Statement;
  }[];
  /** From the double start without the lease. Null where it could not be told. */
  destinationRefusesDuplicates: boolean | null;
}

export interface DrillView extends DrillInput {
  at: string;
  by: string;
  /** The job's stages have changed since. */
  outdated: boolean;
}
