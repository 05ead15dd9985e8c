import { because } from "@/lib/base/cause";
import type { Phrase } from "@/lib/base/statement";
import type { Job } from "@/lib/core/jobs/job";
import { SourceFault, type NotSent, type Resume, type ResumeCall } from "@/lib/core/sources/connector";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { read } from "@/lib/platform/database/database";
import type { N8nExecution } from "@/lib/platform/database/driver";
import { postRetry, readHeader, refusal, type N8nSettings, type Access } from "./api";
import { findExecutions, type Cursor } from "./find-executions";
import { rowId, stateOf, executionIdOf } from "./rows";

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

/** n8n gives these before it starts anything. */
const REFUSED = [400, 401, 403, 404, 409];

const notSent = (cause: Phrase): NotSent => ({ outcome: "not_sent", ...because(cause) });

/** n8n retries an execution as often as it is asked, and someone may have asked since the last reading. */
async function whyNot(access: Access, id: number, cursor: Cursor | null): Promise<Phrase | null> {
  try {
    if (!(await readHeader(access, id))) return sourceError("n8nExecutionGone", { id });
    const other = [...(await findExecutions(access, cursor)).values()].find(({ retryOf }) => retryOf === id);
    return other ? sourceError("n8nRetried", { id, retry: other.id }) : null;
  } catch (error) {
    if (error instanceof SourceFault) return error.phrase;
    throw error;
  }
}

export async function prepareRetry({
  settings,
  cursor,
  job,
  runId,
  order,
}: Resume<N8nSettings, Cursor>): Promise<ResumeCall | NotSent> {
  const target = runId === null ? undefined : (await retryTargets(job, [runId])).get(runId);
  if (target?.failedStage !== order.fromStage) return notSent(sourceError("n8nCannotRetry"));
  const id = executionIdOf(target);
  return async () => {
    const cause = await whyNot(settings, id, cursor);
    if (cause) return notSent(cause);
    const delivery = await postRetry(settings, id);
    const refused = delivery.outcome === "answered" && REFUSED.includes(delivery.status);
    return refused ? notSent(refusal(delivery.status)) : delivery;
  };
}
