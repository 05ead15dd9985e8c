import type { Job } from "@/lib/core/jobs/job";
import { read } from "@/lib/platform/database/database";
import type { N8nExecution } from "@/lib/platform/database/driver";
import { rowId } from "./settings";
import { stateOf } from "./workflow-state";

/** By run ID, the execution that a retry would start from. A run that is left out cannot be retried. */
export async function retryTargets(job: Job, runIds: string[]): Promise<Map<string, N8nExecution>> {
  const { id: jobId, sourceId, sourceKey } = job;
  const workflow =
    sourceId && (await read().n8nWorkflow.findUnique({ where: { id: rowId(sourceId, sourceKey ?? "") } }));
  if (!workflow || !stateOf(workflow).confirmed) return new Map();
  const rows = await read().n8nExecution.findMany({ where: { jobId, sourceId, runId: { in: runIds } } });
  // A retry runs the workflow as it was, and the person has confirmed it as it is.
  const fit = rows.filter((row) => row.failedStage !== null && !row.retried && row.ranAsOf >= workflow.editedAt);
  return new Map(fit.map((row) => [row.runId ?? "", row]));
}
