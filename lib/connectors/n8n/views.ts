import type { Expirable } from "@/lib/protocol/sources";
import type { Stage } from "@/lib/rules/decision/stages";
import type { NoSchedule } from "./read-workflow";

export interface NodeView {
  name: string;
  /** `withheld`: it would pass an error on as an item, and n8n has redacted its items. */
  state: "finished" | "failed" | "cut_off" | "withheld";
  startedAt: string | null;
  milliseconds: number;
  /** More than one in a loop. */
  times: number;
  error: string | null;
}

export interface ExecutionView {
  id: number;
  /** n8n's own word, or `gone`. */
  status: string;
  startedAt: string;
}

/** A run's evidence: its latest execution. */
export interface RunEvidence extends ExecutionView, Expirable {
  retryOf: number | null;
  /** Null until it has ended, and where n8n gave none. */
  nodes: NodeView[] | null;
  /** Where the workflow forks: the stages that a retry would run, if that is a resume which can be offered. */
  retryRuns?: string[];
}

/** A job's evidence. */
export interface WorkflowView {
  active: boolean;
  /** Null where its nodes cannot be stages. They have `needs` where it forks. */
  line: { id: string; nodes: { name: string; type: string; needs?: string[] }[] } | null;
  /** Whether a person has said which of these very nodes write. */
  confirmed: boolean;
  /** The job keeps its one stage until then. */
  staysOneStage?: true;
  emptyIsFine: boolean;
  noSchedule: NoSchedule | null;
  /** The latest few that were started in n8n's editor. They are no runs, but they may have written. */
  fromEditor: ExecutionView[];
}

export interface N8nDetails {
  workflows: (WorkflowView & { job: string; stages: Stage[] })[];
}
