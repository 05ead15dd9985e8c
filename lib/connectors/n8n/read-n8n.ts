import { mustGet } from "@/lib/base/collections";
import { jobFromRow } from "@/lib/core/jobs/job";
import { sourceView } from "@/lib/core/sources/read-sources";
import { hasRole, requireRole } from "@/lib/platform/access/actor";
import { read } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import { findN8n, storedSettings, stateOf, workflowView } from "./stored-rows";
import type { N8nView } from "./views";

export async function readN8n(actor: Actor, id: string, now: Date): Promise<N8nView> {
  requireRole(actor, "viewer");
  const source = await findN8n(id);
  const jobs = await read().job.findMany({ where: { sourceId: id }, orderBy: { key: "asc" } });
  const rows = new Map((await read().n8nWorkflow.findMany({ where: { sourceId: id } })).map((row) => [row.jobId, row]));
  const settings = hasRole(actor, "admin") ? storedSettings(source) : null;
  return {
    ...sourceView(source, now),
    settings: settings && { url: settings.url, timeZone: settings.timeZone },
    workflows: jobs.map(jobFromRow).map((job) => ({
      job: job.name,
      stages: job.definition.stages,
      ...workflowView(stateOf(mustGet(rows, job.id))),
    })),
  };
}
