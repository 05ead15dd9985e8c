import { digest } from "@/lib/base/digest";
import { saveEvidence } from "@/lib/core/sources/evidence";
import type { N8nWorkflow, Tx } from "@/lib/platform/database/driver";
import type { Schedule } from "@/lib/rules/schedule/types";
import type { LineNode, NoSchedule } from "./read-workflow";
import type { ExecutionView, WorkflowView } from "./views";

/** The ID of a workflow's or an execution's row. */
export const rowId = (sourceId: string, id: string | number): string => `${sourceId}/${id}`;

export const executionIdOf = ({ id }: { id: string }): number => Number(id.slice(id.indexOf("/") + 1));

export interface WorkflowState {
  active: boolean;
  line: LineNode[] | null;
  /** Any change to the line takes it back. */
  confirmed: boolean;
  emptyIsFine: boolean;
  /** Null until the workflow has been seen active. */
  schedule: Schedule | NoSchedule | null;
  fromEditor: ExecutionView[];
}

export const stateOf = ({ state }: N8nWorkflow): WorkflowState => JSON.parse(state) as WorkflowState;

export const lineId = (line: LineNode[]): string => digest(JSON.stringify(line));

export function workflowView({ line, schedule, ...state }: WorkflowState): WorkflowView {
  return {
    ...state,
    line: line && { id: lineId(line), nodes: line.map(({ name, type }) => ({ name, type })) },
    noSchedule: typeof schedule === "string" ? schedule : null,
  };
}

export async function saveWorkflow(
  tx: Tx,
  row: Omit<N8nWorkflow, "state">,
  state: WorkflowState,
): Promise<N8nWorkflow> {
  const data = { ...row, state: JSON.stringify(state) };
  await saveEvidence(tx, [{ jobId: row.jobId, evidence: workflowView(state) }]);
  return tx.n8nWorkflow.upsert({ where: { id: row.id }, create: data, update: data });
}
