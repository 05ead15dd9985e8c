import { z } from "zod";
import { groupBy, mustGet } from "@/lib/base/collections";
import { jobKey, label, optional, tagKey } from "@/lib/base/fields";
import { sliceBySlice } from "@/lib/base/slices";
import { jobView, openPause, type Job } from "@/lib/core/jobs/job";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { hasTag, jobIdsWithTag } from "@/lib/core/jobs/tags";
import { groupStops, openAndWaiting, stopsIn } from "@/lib/core/periods/stops-matching";
import { readTallies } from "@/lib/features/figures/read-tallies";
import { requireRole } from "@/lib/platform/access/actor";
import { pageOf, paging, readCursor } from "@/lib/platform/database/paging";
import { query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";
import {
  JOB_STATUSES,
  PAGE_SIZES,
  type JobList,
  type JobListFilter,
  type JobListRow,
  type JobStatus,
} from "@/lib/protocol/job-list";
import type { JobView } from "@/lib/protocol/jobs";
import type { Page } from "@/lib/protocol/periods";
import { successesOf } from "@/lib/views/figures/describe-tally";
import { chooseRange } from "@/lib/views/figures/range";
import { recentPeriods, recentStopCounts } from "./recent-periods";

export const jobsQuery = paging.extend({
  tag: optional(label(50)).meta({ description: "Only the jobs with this tag. Case does not count." }),
  archived: z.stringbool().optional().meta({ description: "With true, the archived jobs in place of the others." }),
});

/** A job that is being deleted keeps its row until its history has gone. */
const LISTED_IDS = `SELECT "id" FROM "Job" WHERE COALESCE("backlog", '') <> 'delete'`;
/** About 15 ms of work. */
const JOBS_AT_ONCE = 500;

/** For the API: oldest first. */
export async function listJobs(
  actor: Actor,
  { cursor, limit, tag, archived }: z.infer<typeof jobsQuery>,
  now: Date,
): Promise<Page<JobView>> {
  requireRole(actor, "viewer");
  const tagged = tag === undefined ? null : new Set(await jobIdsWithTag(tag));
  const found = await query<{ id: number }>(
    `${LISTED_IDS} AND "id" > ? AND "archivedAt" IS ${archived ? "NOT" : ""} NULL
     ORDER BY "id" ${tagged ? "" : `LIMIT ${limit + 1}`}`,
    readCursor(z.int32(), cursor) ?? 0,
  );
  const ids = found.map(({ id }) => id).filter((id) => tagged?.has(id) ?? true);
  const { items, nextCursor } = pageOf(ids, limit, (id) => id);
  const jobs = [...(await jobsById(items)).values()].sort((a, b) => a.id - b.id);
  return { items: jobs.map((job) => jobView(job, actor, now)), nextCursor };
}

/** A job, with all that the list can filter and sort by. */
interface Listed extends Pick<JobListRow, "openStops" | "waiting" | "success"> {
  job: Job;
  recentStops: number;
}

const HAS_STATUS: Record<JobStatus, (listed: Listed) => boolean> = {
  stopped: ({ openStops }) => openStops > 0,
  waiting: ({ waiting }) => waiting > 0,
  recentStop: ({ recentStops }) => recentStops > 0,
  unconfirmed: ({ job }) => !job.confirmed,
  pendingChange: ({ job }) => job.pendingChange !== null,
  paused: ({ job }) => openPause(job) !== null,
  returned: ({ job }) => job.archive?.returned === true,
  unowned: ({ job }) => job.definition.owner === null,
  archived: ({ job }) => job.archivedAt !== null,
};

function isShownUnder(status: JobStatus | null | undefined, listed: Listed): boolean {
  if (HAS_STATUS.archived(listed)) return status === "archived";
  return !status || HAS_STATUS[status](listed);
}

function matches({ search, tag, owner, below }: JobListFilter, { job, success }: Listed): boolean {
  const { definition } = job;
  const texts = [job.name, ...job.formerNames, ...definition.tags, definition.owner ?? ""];
  return (
    (!search || texts.some((text) => tagKey(text).includes(tagKey(search)))) &&
    (!tag || hasTag(definition, tag)) &&
    (!owner || tagKey(definition.owner ?? "") === tagKey(owner)) &&
    (!below || (success !== null && success.rate < below / 100))
  );
}

/** So that job-2 comes before job-10. */
const { compare: compareText } = new Intl.Collator("en", { numeric: true });

/** Worst first, for the two that measure something. */
const SORT_VALUE: Record<NonNullable<JobListFilter["sort"]>, (listed: Listed) => string | number | null> = {
  job: ({ job }) => jobKey(job.name),
  tags: ({ job }) => job.definition.tags.toSorted(compareText).join() || null,
  owner: ({ job }) => job.definition.owner,
  recent: ({ recentStops }) => -recentStops,
  rate: ({ success }) => success?.rate ?? null,
};

/** Jobs without a value come last in both directions. */
function sorted(jobs: Listed[], { sort = "job", descending }: JobListFilter): Listed[] {
  const compare = (a: string | number | null, b: string | number | null): number => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "number" && typeof b === "number" ? a - b : compareText(String(a), String(b));
    return descending ? -order : order;
  };
  return jobs
    .map((listed) => ({ listed, value: SORT_VALUE[sort](listed) }))
    .sort((a, b) => compare(a.value, b.value) || compareText(a.listed.job.key, b.listed.job.key))
    .map(({ listed }) => listed);
}

/** Each once, as it is first spelt. */
function choicesOf(texts: string[]): string[] {
  return [...new Map(texts.toReversed().map((text) => [tagKey(text), text])).values()].sort(compareText);
}

async function successByJob(
  ids: number[],
  { timeZone = "UTC" }: JobListFilter,
  now: Date,
): Promise<Map<number, Listed["success"]>> {
  const { from, to } = chooseRange({}, timeZone, now);
  const { byJob } = await readTallies(ids, [Date.parse(from), Date.parse(to)]);
  return new Map(
    [...byJob].map(([id, tally]) => {
      const { successRate: rate, ok, rated } = successesOf(tally);
      return [id, rate === null ? null : { rate, ok, periods: rated }];
    }),
  );
}

/** Recent stops and success rates are read for all jobs only where the filter or the order needs them. */
async function loadListed(filter: JobListFilter, now: Date): Promise<Listed[]> {
  const { sort, status } = filter;
  const ids = (await query<{ id: number }>(`${LISTED_IDS} ORDER BY "id"`)).map(({ id }) => id);
  const stops = groupBy(await groupStops(stopsIn(null)), ({ jobId }) => jobId);
  async function load(some: number[]): Promise<Listed[]> {
    const jobs = [...(await jobsById(some)).values()].sort((a, b) => a.id - b.id);
    const recentStops = sort === "recent" || status === "recentStop" ? await recentStopCounts(some) : null;
    const rates = sort === "rate" || filter.below ? await successByJob(some, filter, now) : null;
    return jobs.map((job) => ({
      job,
      ...openAndWaiting(stops.get(job.id) ?? []),
      recentStops: recentStops?.get(job.id) ?? 0,
      success: rates?.get(job.id) ?? null,
    }));
  }
  return (await sliceBySlice(ids, load, JOBS_AT_ONCE)).flat();
}

/** For the page. */
export async function listJobRows(actor: Actor, filter: JobListFilter, now: Date): Promise<JobList> {
  requireRole(actor, "viewer");
  const { status, pageSize = PAGE_SIZES[0] } = filter;
  const all = await loadListed(filter, now);
  const matching = all.filter((listed) => matches(filter, listed));
  const under = (each: JobStatus | null | undefined): Listed[] =>
    matching.filter((listed) => isShownUnder(each, listed));
  const found = sorted(under(status), filter);
  const page = Math.max(1, Math.min(filter.page ?? 1, Math.ceil(found.length / pageSize)));
  const shown = found.slice((page - 1) * pageSize, page * pageSize);
  const ids = shown.map(({ job }) => job.id);
  const [recentByJob, rates] = [await recentPeriods(ids), await successByJob(ids, filter, now)];
  const offered = all.filter((listed) => HAS_STATUS.archived(listed) === (status === "archived"));

  const rows = shown.map((listed): JobListRow => {
    const { job, openStops, waiting } = listed;
    const { schedule, stages, tags, owner } = job.definition;
    const recent = recentByJob.get(job.id) ?? [];
    return {
      name: job.name,
      formerNames: job.formerNames.filter((name) => name !== job.name),
      schedule,
      stages,
      tags,
      owner,
      confirmed: job.confirmed,
      paused: HAS_STATUS.paused(listed),
      archived: HAS_STATUS.archived(listed),
      returned: HAS_STATUS.returned(listed),
      hasPlannedPause: job.plannedPause !== null,
      hasPendingChange: HAS_STATUS.pendingChange(listed),
      openStops,
      waiting,
      recent,
      latest: recent.at(-1) ?? null,
      success: mustGet(rates, job.id),
    };
  });
  return {
    rows,
    total: found.length,
    page,
    pageSize,
    tags: choicesOf(offered.flatMap(({ job }) => job.definition.tags)),
    owners: choicesOf(offered.flatMap(({ job }) => job.definition.owner ?? [])),
    counts: Object.fromEntries(
      JOB_STATUSES.filter((each) => each !== "recentStop").map((each) => [each, under(each).length]),
    ),
  };
}
