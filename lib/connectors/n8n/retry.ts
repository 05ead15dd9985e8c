import { bookmarkOf } from "@/lib/connectors/framework/manage-sources";
import { readAgainBy } from "@/lib/connectors/framework/poller";
import type { Job } from "@/lib/core/jobs/job";
import { endingOf, type CallEnding, type OrderSender } from "@/lib/core/orders/order-sender";
import { read } from "@/lib/platform/database/database";
import type { N8nExecution } from "@/lib/platform/database/driver";
import { N8nFault, postRetry, readHeader, refusal, type Access } from "./api";
import { findExecutions, type Bookmark } from "./find-executions";
import { rowId, stateOf, UNSEALABLE, executionIdOf, storedSettings } from "./stored-rows";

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

const DEFAULT_TIMEOUT_SECONDS = 15;
/** Soon enough to see a slow retry running before its call times out. */
const FIRST_LOOK_MS = 3000;
/** n8n gives these before it starts anything. */
const REFUSED = [400, 401, 403, 404, 409];

const notSent = (note: string): CallEnding => ({ status: "cancelled", cause: "call_not_sent", note });

/** n8n retries an execution as often as it is asked, and someone may have asked since the last reading. */
async function whyNot(access: Access, id: number, bookmark: Bookmark | null): Promise<string | null> {
  try {
    if (!(await readHeader(access, id))) return `n8n no longer has execution ${id}.`;
    const other = [...(await findExecutions(access, bookmark)).values()].find(({ retryOf }) => retryOf === id);
    return other ? `Execution ${id} has been retried in n8n already, as ${other.id}.` : null;
  } catch (error) {
    if (error instanceof N8nFault) return error.message;
    throw error;
  }
}

export const retrySender: OrderSender = async ({ tx, period: { job }, decision }, { order }) => {
  const runId = decision.deciding?.runId ?? "";
  const target = (await retryTargets(job, [runId])).get(runId);
  if (target?.failedStage !== order.fromStage)
    return notSent("n8n cannot retry this run from there: it has been retried, or the workflow has changed since.");
  const source = await tx.source.findUniqueOrThrow({ where: { id: target.sourceId } });
  const access = storedSettings(source);
  if (!access) return notSent(UNSEALABLE);
  const id = executionIdOf(target);

  const call = async (): Promise<CallEnding | null> => {
    const cause = await whyNot(access, id, bookmarkOf(source) as Bookmark | null);
    if (cause) return notSent(cause);
    await readAgainBy(source.id, new Date(Date.now() + FIRST_LOOK_MS));
    const delivery = await postRetry(access, id, access.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS);
    const refused = delivery.outcome === "answered" && REFUSED.includes(delivery.status);
    return refused ? notSent(refusal(delivery.status)) : endingOf(delivery, "call");
  };
  return () => call().finally(() => readAgainBy(source.id, new Date()));
};
