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
}

/** A job's evidence. */
export interface WorkflowView {
  active: boolean;
  /** Null where it is no straight line. */
  line: { id: string; nodes: { name: string; type: string }[] } | null;
  /** Whether a person has said which nodes of this very line write. */
  confirmed: boolean;
  emptyIsFine: boolean;
  noSchedule: NoSchedule | null;
  /** The latest few that were started in n8n's editor. They are no runs, but they may have written. */
  fromEditor: ExecutionView[];
}

export interface N8nDetails {
  workflows: (WorkflowView & { job: string; stages: Stage[] })[];
}
