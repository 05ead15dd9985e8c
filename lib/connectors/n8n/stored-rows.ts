import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { label } from "@/lib/base/fields";
import { settingsOf } from "@/lib/connectors/framework/manage-sources";
import { saveEvidence } from "@/lib/core/sources/evidence";
import { webAddress } from "@/lib/features/channels/transport";
import { read } from "@/lib/platform/database/database";
import type { Source, N8nWorkflow, Tx } from "@/lib/platform/database/driver";
import type { Schedule } from "@/lib/rules/schedule/types";
import { isTimeZone } from "@/lib/rules/schedule/zones";
import type { LineNode, NoSchedule } from "./read-workflow";
import type { ExecutionView, WorkflowView } from "./views";

export const n8nSettings = z.strictObject({
  url: webAddress
    .refine((url) => !/[@?#]/.test(url), "Give the address alone, with no user, password or query.")
    .transform((url) => url.replace(/(\/api\/v1)?\/*$/, "")),
  apiKey: label(2000).regex(/^[!-~]*$/, "A key has only ASCII letters, digits and signs."),
  /** The instance's `GENERIC_TIMEZONE`, which its API does not tell. */
  timeZone: label(100).refine(isTimeZone, "Give a time zone such as Asia/Tokyo."),
  /** How long a retry's answer is waited for. */
  timeoutSeconds: z.int().min(1).max(120).optional(),
});

export type N8nSettings = z.output<typeof n8nSettings>;

export const UNSEALABLE = "The API key was sealed with another data folder's secret. Enter it again.";

export const storedSettings = (source: Source): N8nSettings | null => settingsOf(source) as N8nSettings | null;

export async function findN8n(id: string): Promise<Source> {
  const source = await read().source.findFirst({ where: { id, kind: "n8n", removedAt: null } });
  if (!source) throw new Problem("not_found", `There is no n8n source "${id}".`);
  return source;
}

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
