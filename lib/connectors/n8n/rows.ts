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
  /** Its nodes could be stages, but a person has confirmed the job as one stage, and has not yet confirmed them. */
  staysOneStage?: true;
  /** By n8n's clock: the executions up to this time, and their retries, were read as one stage. */
  oneStageUntil?: number;
  emptyIsFine: boolean;
  /** Null until the workflow has been seen active. */
  schedule: Schedule | NoSchedule | null;
  fromEditor: ExecutionView[];
}

export const stateOf = ({ state }: N8nWorkflow): WorkflowState => JSON.parse(state) as WorkflowState;

export const lineId = (line: LineNode[]): string => digest(JSON.stringify(line));

export function workflowView(state: WorkflowState): WorkflowView {
  const { active, line, confirmed, staysOneStage, emptyIsFine, schedule, fromEditor } = state;
  return {
    active,
    line: line && { id: lineId(line), nodes: line.map(({ name, type, needs }) => ({ name, type, needs })) },
    confirmed,
    staysOneStage,
    emptyIsFine,
    noSchedule: typeof schedule === "string" ? schedule : null,
    fromEditor,
  };
}

/** The state from which the workflow's nodes are its stages. */
export async function leaveOneStage(tx: Tx, { jobId }: N8nWorkflow, state: WorkflowState): Promise<WorkflowState> {
  const { _max: latest } = await tx.n8nExecution.aggregate({ where: { jobId }, _max: { ranAsOf: true } });
  const next = { ...state, ...(latest.ranAsOf && { oneStageUntil: latest.ranAsOf.getTime() }) };
  delete next.staysOneStage;
  return next;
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
