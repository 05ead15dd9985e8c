import { jobKey } from "@/lib/base/fields";
import { read } from "@/lib/platform/database/database";
import { namesOf } from "@/lib/protocol/job-names";
import type { Job } from "./job";

type Entry = { job: string | null; at: Date };

/** The audit log outlives a deleted job, whose names a later job may take. Gives the test of whose an entry is. */
export async function ownEntries(jobs: Job[]): Promise<(job: Job, entry: Entry) => boolean> {
  const deletedAt = new Map<string, Date>();
  // Only a rename gives an older job such a name.
  if (jobs.some(({ formerNames }) => formerNames.length > 0)) {
    const deletions = await read().auditEntry.findMany({ where: { action: "job.deleted" }, orderBy: { id: "asc" } });
    for (const { job, detail, at } of deletions) {
      const { formerNames } = JSON.parse(detail) as { formerNames: string[] };
      for (const name of namesOf({ name: job ?? "", formerNames })) deletedAt.set(jobKey(name), at);
    }
  }
  return (job, { job: name, at }) => at >= job.createdAt && at > (deletedAt.get(jobKey(name ?? "")) ?? 0);
}
