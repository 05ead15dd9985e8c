import type { Report } from "../report";
import { DEFAULT_STAGES } from "../stages";

export const RENAMED = DEFAULT_STAGES.map((stage) => (stage.name === "save" ? { ...stage, name: "store" } : stage));

export const refused = (refusal: Partial<Report["refusal"]>): Report => ({
  status: "refused",
  refusal: { cause: "done", period: "all-day", ...refusal },
});

/** One of each way in which a run of the default stages can stand. */
export const VARIED_REPORTS: Report[] = [
  { status: "succeeded" },
  {
    status: "succeeded",
    lastStage: "notify",
    artifact: { check: "passed" },
    external: "confirmed",
    costUsd: 0.0000015,
  },
  { status: "succeeded", input: { rows: 0, emptyConfirmed: true } },
  { status: "succeeded", input: { rows: 0, emptyConfirmed: true }, skippedBy: "guard" },
  { status: "succeeded", input: { rows: 0 } },
  { status: "succeeded", stages: RENAMED },
  { status: "failed", failedStage: "fetch", reason: "No input." },
  { status: "failed", failedStage: "fetch", input: { rows: 7 }, costUsd: 0.25 },
  { status: "failed", failedStage: "aggregate", input: { rows: 3 } },
  { status: "failed", failedStage: "save" },
  { status: "failed", lastStage: "save", external: "not_done" },
  { status: "failed", lastStage: "save", external: "unknown" },
  {
    status: "succeeded",
    stageStates: { fetch: "succeeded", aggregate: "succeeded", save: "skipped", notify: "succeeded" },
  },
  { status: "failed", stageStates: { fetch: "succeeded", aggregate: "failed", save: "skipped", notify: "succeeded" } },
  { status: "failed" },
  { status: "unknown" },
  { status: "running" },
  { status: "running", lastStage: "save" },
  { log: "A line." },
  refused({}),
  refused({ by: "name" }),
  refused({ by: "terminal" }),
  refused({ cause: "other_period_running", waits: true }),
  refused({ cause: "upstream_stopped", dropped: true }),
];
