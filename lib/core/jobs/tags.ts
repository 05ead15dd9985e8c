import { tagKey } from "@/lib/base/fields";
import { query } from "@/lib/platform/database/sql";
import type { JobDefinition } from "@/lib/protocol/job-definition";

export function hasTag({ tags = [] }: Partial<Pick<JobDefinition, "tags">>, tag: string): boolean {
  return tags.some((each) => tagKey(each) === tagKey(tag));
}

async function tagsByJob(condition = "true"): Promise<{ id: number; tags: string[] }[]> {
  const rows = await query<{ id: number; definition: string }>(
    // Word for word the condition of the index "Job_tagged".
    `SELECT "id", "definition" FROM "Job" WHERE "definition" LIKE '%"tags":["%' AND ${condition} ORDER BY "id"`,
  );
  return rows.map(({ id, definition }) => ({
    id,
    tags: (JSON.parse(definition) as Partial<JobDefinition>).tags ?? [],
  }));
}

/** Archived jobs are among them. */
export async function jobIdsWithTag(tag: string): Promise<number[]> {
  return (await tagsByJob()).filter((job) => hasTag(job, tag)).map(({ id }) => id);
}

/** The tags of the jobs that are not archived, each as the oldest of them spells it. */
export async function tagsInUse(): Promise<string[]> {
  const spellings = (await tagsByJob(`"archivedAt" IS NULL`)).flatMap(({ tags }) => tags).toReversed();
  return [...new Map(spellings.map((tag) => [tagKey(tag), tag])).values()].sort((a, b) => a.localeCompare(b));
}
