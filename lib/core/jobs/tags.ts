import { tagKey } from "@/lib/base/fields";
import { read } from "@/lib/platform/database/database";
import type { JobDefinition } from "@/lib/protocol/job-definition";

export function hasTag({ tags = [] }: Partial<Pick<JobDefinition, "tags">>, tag: string): boolean {
  return tags.some((each) => tagKey(each) === tagKey(tag));
}

async function tagsByJob(where: { archivedAt?: null }): Promise<{ id: number; tags: string[] }[]> {
  const rows = await read().job.findMany({
    where: { ...where, definition: { contains: '"tags":["' } },
    select: { id: true, definition: true },
    orderBy: { id: "asc" },
  });
  return rows.map(({ id, definition }) => ({
    id,
    tags: (JSON.parse(definition) as Partial<JobDefinition>).tags ?? [],
  }));
}

/** Archived jobs are among them. */
export async function jobIdsWithTag(tag: string): Promise<number[]> {
  return (await tagsByJob({})).filter((job) => hasTag(job, tag)).map(({ id }) => id);
}

/** The tags of the jobs that are not archived, each as the oldest of them spells it. */
export async function tagsInUse(): Promise<string[]> {
  const spellings = (await tagsByJob({ archivedAt: null })).flatMap(({ tags }) => tags).toReversed();
  return [...new Map(spellings.map((tag) => [tagKey(tag), tag])).values()].sort((a, b) => a.localeCompare(b));
}
