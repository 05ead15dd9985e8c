import { label, optional } from "@/lib/base/fields";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { jobIdsWithTag } from "@/lib/core/jobs/tags";
import { idList, query } from "@/lib/platform/database/sql";
import type { TagView } from "@/lib/protocol/periods";
import { WAITING_RANK } from "./cache-columns";
import { holdingStops, waitingJobs } from "./downstream";

/** Longer than a tag can be, so that any text from an address is answered with "no job has it". */
export const tagFilter = optional(label(200));

/** What a view that is limited to a tag covers. */
export interface TagScope {
  tag: TagView;
  /** The names of the jobs that have the tag and are not archived, by ID. */
  jobs: Map<number, string>;
  /** The open stops of other jobs that keep one of those from running, by the period's ID. */
  blocking: Map<string, { jobId: number; holds: string[] }>;
}

interface JobRow {
  id: number;
  name: string;
  chain: number | null;
}

async function blockingStops(own: JobRow[], now: Date): Promise<TagScope["blocking"]> {
  const blocking: TagScope["blocking"] = new Map();
  const chains = new Set(own.flatMap(({ chain }) => chain ?? []));
  if (chains.size === 0) return blocking;
  const names = new Set(own.map(({ name }) => name));
  const stopped = await query<JobRow>(
    `SELECT "id", "name", "chain" FROM "Job"
     WHERE "chain" IS NOT NULL AND "id" IN (SELECT "jobId" FROM "Period" WHERE "rank" < ${WAITING_RANK})`,
  );
  const others = stopped.filter(({ name, chain }) => chain !== null && chains.has(chain) && !names.has(name));
  for (const job of (await jobsById(others.map(({ id }) => id))).values()) {
    const stops = (await holdingStops(job)).filter(({ rank }) => rank < WAITING_RANK);
    const holds = (await waitingJobs(job, stops, now)).filter((name) => names.has(name));
    if (holds.length > 0) for (const { id } of stops) blocking.set(id, { jobId: job.id, holds });
  }
  return blocking;
}

/** Null where no tag is given. */
export async function readTagScope(tag: string | undefined, now: Date): Promise<TagScope | null> {
  if (!tag) return null;
  const tagged = idList("Job", await jobIdsWithTag(tag));
  const own = await query<JobRow>(
    `SELECT "id", "name", "chain" FROM "Job" WHERE "archivedAt" IS NULL AND "id" IN (${tagged.select})`,
    tagged.json,
  );
  return {
    tag: { name: tag, jobs: own.length },
    jobs: new Map(own.map(({ id, name }) => [id, name])),
    blocking: await blockingStops(own, now),
  };
}
