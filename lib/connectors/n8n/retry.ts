import { isDeepStrictEqual } from "node:util";
import type { Phrase } from "@/lib/base/statement";
import type { Job } from "@/lib/core/jobs/job";
import { SourceFault, notSent, type NotSent, type Resume, type ResumeCall } from "@/lib/core/sources/connector";
import { evidenceOf } from "@/lib/core/sources/evidence";
import { sourceError } from "@/lib/i18n/en/source-errors";
import { read } from "@/lib/platform/database/database";
import { withDownstream } from "@/lib/rules/decision/stage-graph";
import type { ResumeOffer } from "@/lib/rules/decision/types";
import { postRetry, readHeader, refusal, type Access } from "./api";
import { findExecutions, type Cursor } from "./find-executions";
import type { N8nSettings } from "./inputs";
import { rowId, stateOf, executionIdOf } from "./rows";
import type { RunEvidence } from "./views";

interface Retry {
  runId: string;
  executionId: number;
  /** The stages that it runs. */
  run: string[];
}

/** One for each of these runs that can be retried. */
async function retriesOf(job: Job, runIds: string[]): Promise<Retry[]> {
  const { id: jobId, sourceId, sourceKey } = job;
  const workflow =
    sourceId && (await read().n8nWorkflow.findUnique({ where: { id: rowId(sourceId, sourceKey ?? "") } }));
  if (!workflow) return [];
  const { confirmed, line } = stateOf(workflow);
  if (!confirmed || !line) return [];
  const rows = await read().n8nExecution.findMany({ where: { jobId, sourceId, runId: { in: runIds } } });
  const evidence = (await evidenceOf(jobId, runIds)).runs as Record<string, RunEvidence | undefined>;
  return rows.flatMap(({ runId, failedStage, retried, ranAsOf, id }) => {
    // A retry runs the workflow as it was, and the person has confirmed it as it is.
    if (runId === null || failedStage === null || retried || ranAsOf < workflow.editedAt) return [];
    const run = line.some(({ needs }) => needs) ? evidence[runId]?.retryRuns : withDownstream(line, [failedStage]);
    return run?.length ? { runId, executionId: executionIdOf({ id }), run } : [];
  });
}

export async function offerRetries(job: Job, runIds: string[]): Promise<ResumeOffer[]> {
  return (await retriesOf(job, runIds)).map(({ runId, run }) => ({ runId, run }));
}

/** n8n gives these before it starts anything. */
const REFUSED = [400, 401, 403, 404, 409];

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
  const [retry] = await retriesOf(job, runId === null ? [] : [runId]);
  if (!retry || !isDeepStrictEqual(retry.run, order.run)) return notSent(sourceError("n8nCannotRetry"));
  const id = retry.executionId;
  return async () => {
    const cause = await whyNot(settings, id, cursor);
    if (cause) return notSent(cause);
    const delivery = await postRetry(settings, id);
    const refused = delivery.outcome === "answered" && REFUSED.includes(delivery.status);
    return refused ? notSent(refusal(delivery.status)) : delivery;
  };
}
