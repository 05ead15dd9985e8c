import type { Finding } from "@/lib/rules/decision/findings";
import type { Author, Blocker, Verdict } from "@/lib/rules/decision/types";
import type { PlannedStep, SharedItem, StepWait, StopCause } from "@/lib/rules/plans/types";
import type { JobView } from "./jobs";
import type { OrderView } from "./orders";

export interface PlanRequest {
  job: string;
  /** Periods, both included. */
  from: string;
  to: string;
  /** Also the periods of other jobs that need these. */
  downstream: boolean;
  /** Finished periods are done again, and not skipped. */
  redo: boolean;
}

export interface PreviewStep extends PlannedStep {
  /** What the job's agents last saw on the host. Empty where none has looked. */
  findings: Finding[];
  /** With `in_other_plan`. */
  planId: string | null;
}

/** It has the request as it was understood: with no `from`, the period that "Run now" would run. */
export interface PlanPreview extends PlanRequest {
  /** Names all the facts behind it. */
  revision: string;
  steps: PreviewStep[];
  /** `steps` counts the steps that the item is asked for. */
  checklist: (SharedItem & { steps: number })[];
  /** The jobs that need this one, however indirectly, whether or not the plan includes them. */
  downstreamJobs: string[];
  /** The names of the variables whose values differ in a job's latest start. `latestEnv` takes those values. */
  changedVariables: string[];
}

/** Where nothing would run, the stopped period that the skipped steps need. Such a plan is not finished. */
export function stopInTheWay({ steps }: Pick<PlanPreview, "steps">): PreviewStep["waitsFor"] {
  return steps.every(({ action }) => action === "skip")
    ? (steps.find(({ waitsFor }) => waitsFor)?.waitsFor ?? null)
    : null;
}

export const PLAN_STATUSES = ["running", "stopped", "done", "cancelled"] as const;
export type PlanStatus = (typeof PLAN_STATUSES)[number];

/** `running` has a live resume request, which may still wait for its host or for a person. */
export const STEP_STATUSES = ["waiting", "running", "done", "skipped", "failed", "cancelled"] as const;
export type StepStatus = (typeof STEP_STATUSES)[number];

export interface PlanStop {
  cause: StopCause;
  at: string;
  /** With `by_person`. */
  by?: string;
  /** The step that it is about. */
  job?: string;
  period?: string;
  /** How that period stood then. */
  verdict?: Verdict;
  /** With `blocked`. */
  blocker?: Blocker["code"];
}

export interface PlanSummary extends PlanRequest {
  id: string;
  status: PlanStatus;
  reason: string;
  by: Author;
  createdAt: string;
  endedAt: string | null;
  /** Set while it is stopped. */
  stop: PlanStop | null;
  counts: Record<StepStatus, number>;
}

export interface StepView extends Pick<PlannedStep, "job" | "period" | "action" | "why"> {
  status: StepStatus;
  /** How the period stands now. Null where it does not exist, so it has no page. */
  verdict: Verdict | null;
  /** Set for a job's next step. The steps behind it wait for that one. */
  waitsFor: StepWait | null;
  /** The resume request of a step that is running or has failed. */
  order: OrderView | null;
}

export interface PlanView extends PlanSummary {
  steps: StepView[];
  /** Who last confirmed the shared checklist. Null while it waits for a lead. */
  confirmation: { by: Author; at: string; lapsesAt: string; items: string[] } | null;
}

export interface PlanPage {
  plan: PlanView;
  /** The jobs of its steps. */
  jobs: JobView[];
}
