import type { Statement } from "@/lib/base/statement";

export const JOB_ACTIONS = [
  "confirm",
  "pause",
  "unpause",
  "addTag",
  "removeTag",
  "setOwner",
  "markSafe",
  "archive",
  "unarchive",
] as const;

export type JobAction = (typeof JOB_ACTIONS)[number];

/** What became of each job that a request named. */
export interface JobChanges {
  changed: string[];
  /** They were as asked already. */
  unchanged: string[];
  refused: { job: string; message: string; statement?: Statement }[];
  /** Send this to /job-changes/undo within a day. Null where there is nothing to undo. */
  undo: string | null;
}
