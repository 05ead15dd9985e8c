import { z } from "zod";
import { jobName, label } from "@/lib/base/fields";
import { findJobs } from "@/lib/core/jobs/load-jobs";
import { periodRows } from "@/lib/core/periods/period-row";
import { readTagScope, tagFilter } from "@/lib/core/periods/tag-scope";
import { isForJob, requireReader } from "@/lib/platform/access/actor";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import { query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import type { Page, PeriodRow, TagView } from "@/lib/protocol/periods";
import { STATES } from "@/lib/rules/decision/types";
import { positionOf, worstFirst } from "./worst-first";

export const periodsQuery = paging.extend({
  state: z.enum(STATES).optional(),
  job: jobName.optional(),
  tag: tagFilter,
});

const position = z.tuple([z.int32(), z.int().min(0).max(Date.UTC(9999, 0)), label(300)]);

async function jobsListed(actor: Actor, name: string | undefined): Promise<number[]> {
  const jobs = name
    ? [...(await findJobs([name])).values()]
    : await query<{ id: number; key: string }>(`SELECT "id", "key" FROM "Job" WHERE "archivedAt" IS NULL`);
  return jobs.filter(({ key }) => actor.kind !== "assistant" || isForJob(actor, key)).map(({ id }) => id);
}

/** Worst first. An archived job's periods are listed only where the job is named. */
export async function listPeriods(
  actor: Actor,
  asked: z.infer<typeof periodsQuery> & { onlyStops?: boolean },
): Promise<Page<PeriodRow> & { tag?: TagView }> {
  const { state, onlyStops, job, limit } = asked;
  requireReader(actor, job);
  const cursor = readCursor(position, asked.cursor);
  const scope = await readTagScope(asked.tag, new Date());
  const listed = await jobsListed(actor, job);
  const jobIds = listed.filter((id) => scope?.jobs.has(id) ?? true);
  const periodIds = [...(scope?.blocking ?? [])].filter(([, { jobId }]) => listed.includes(jobId)).map(([id]) => id);
  const rows = await worstFirst({ jobIds, periodIds, state, onlyStops }, cursor, limit + 1);
  const { items, nextCursor } = pageOf(rows, limit, positionOf);
  return { items: await periodRows(items), nextCursor, ...(scope && { tag: scope.tag }) };
}
