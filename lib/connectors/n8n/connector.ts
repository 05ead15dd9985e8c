import { mustGet } from "@/lib/base/collections";
import { jobFromRow } from "@/lib/core/jobs/job";
import type { Connector } from "@/lib/core/sources/connector";
import { read } from "@/lib/platform/database/database";
import type { Source } from "@/lib/platform/database/driver";
import { byJob, post } from "@/lib/platform/http/route";
import { listExecutions, listWorkflows, n8nSettings, type N8nSettings } from "./api";
import { confirmNodes, nodesInput } from "./confirm-nodes";
import type { Cursor } from "./find-executions";
import { poll } from "./poll";
import { prepareRetry, retryTargets } from "./retry";
import { stateOf, workflowView } from "./rows";
import type { N8nDetails } from "./views";
import { FORM, RESUME_WORDS } from "./words";

async function details({ id: sourceId }: Source): Promise<N8nDetails> {
  const jobs = await read().job.findMany({ where: { sourceId }, orderBy: { key: "asc" } });
  const rows = new Map((await read().n8nWorkflow.findMany({ where: { sourceId } })).map((row) => [row.jobId, row]));
  return {
    workflows: jobs.map(jobFromRow).map((job) => ({
      job: job.name,
      stages: job.definition.stages,
      ...workflowView(stateOf(mustGet(rows, job.id))),
    })),
  };
}

export const n8n: Connector<N8nSettings, Cursor> = {
  kind: "n8n",
  title: "n8n",
  polling: {
    settings: n8nSettings,
    form: FORM,
    async check(settings) {
      await listWorkflows(settings);
      await listExecutions(settings, Infinity);
    },
    poll,
    details,
    summaries: {
      add: "Add an n8n as a source",
      read: "An n8n and its workflows",
      change: "Change an n8n's address, key or time zone",
      sync: "Read an n8n now",
    },
  },
  resume: {
    scope: "failed_stage",
    words: RESUME_WORDS,
    offers: async (job, runIds) => [...(await retryTargets(job, runIds)).keys()].map((runId) => ({ runId })),
    prepare: prepareRetry,
  },
  routes: [
    post(
      "/api/v1/jobs/{job}/nodes",
      { summary: "Confirm which nodes of an n8n workflow write", who: "responder", params: byJob, body: nodesInput },
      ({ actor, params, body, now }) => confirmNodes(actor, params.job, body, now),
    ),
  ],
  timeColumns: [["N8nWorkflow", "watchedFrom"]],
  jobTables: ["N8nWorkflow", "N8nExecution"],
};
