import { mustGet } from "@/lib/base/collections";
import { jobFromRow } from "@/lib/core/jobs/job";
import { read } from "@/lib/platform/database/database";
import type { Source } from "@/lib/platform/database/driver";
import { stateOf, workflowView } from "./rows";
import type { N8nDetails } from "./views";

export async function details({ id: sourceId }: Source): Promise<N8nDetails> {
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
