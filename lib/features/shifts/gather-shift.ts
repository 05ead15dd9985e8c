import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { badInput, fieldError } from "@/lib/base/errors";
import { instant, tagKey } from "@/lib/base/fields";
import { givingWay } from "@/lib/base/slices";
import { statements } from "@/lib/base/statement";
import { tagFilter, type TagScope } from "@/lib/core/periods/tag-scope";
import { unwatchedSpans } from "@/lib/core/periods/unwatched";
import { listHandoffs } from "@/lib/features/handoffs/list-handoffs";
import { watcherHealth } from "@/lib/features/watcher/health";
import { shift } from "@/lib/i18n/en/shift";
import { read } from "@/lib/platform/database/database";
import { LONGEST_SHIFT_DAYS, type ShiftReport } from "@/lib/protocol/shifts";
import { DAY } from "@/lib/rules/schedule/wall-clock";
import { shiftDecisions } from "./shift-decisions";
import { openItems, shiftStops } from "./shift-stops";
import type { Window } from "./timeline/find-periods";
import { gatherTimeline } from "./timeline/gather-timeline";

/** Of each part. The report says so where there are more. */
const MOST_LISTED = 500;
/** About a sheet of paper. The report's other parts have every stop. */
const MOST_TIMELINE_ROWS = 20;

export const shiftProblem = statements("shift.problem", shift.problem);

export const shiftWindow = z.object({ from: instant, to: instant.optional(), tag: tagFilter });

/** It ends now at the latest: nobody can report on hours that are still to come. */
export function readWindow(input: { from: string; to?: string }, now: Date): Window {
  const from = new Date(input.from);
  const to = new Date(Math.min(now.getTime(), input.to ? Date.parse(input.to) : Infinity));
  if (from >= to) throw badInput(fieldError("from", shiftProblem("startsTooLate")));
  if (to.getTime() - from.getTime() > LONGEST_SHIFT_DAYS * DAY)
    throw badInput(fieldError("to", shiftProblem("tooLong", { days: LONGEST_SHIFT_DAYS })));
  return { from, to };
}

/** The columns that name a signed report. */
export function shiftKey({ from, to }: Window, tag = ""): { fromAt: Date; toAt: Date; tag: string } {
  return { fromAt: from, toAt: to, tag: tagKey(tag) };
}

/** The names of the jobs that a report covers, by ID. */
async function reportedJobs(scope: TagScope | null): Promise<Map<number, string>> {
  if (scope) return scope.jobs;
  const jobs = await read().job.findMany({ where: { archivedAt: null }, select: { id: true, name: true } });
  return new Map(jobs.map(({ id, name }) => [id, name]));
}

async function shiftHandoffs(
  { from, to }: Window,
  jobs: Map<number, string>,
  now: Date,
): Promise<ShiftReport["handoffs"]> {
  const made = await read().handoff.findMany({
    where: { createdAt: { gte: from, lt: to } },
    select: { id: true, period: { select: { jobId: true } } },
    orderBy: { id: "asc" },
  });
  const ids = made.filter(({ period }) => jobs.has(period.jobId)).map(({ id }) => id);
  const where = { id: { in: ids.slice(0, MOST_LISTED) } };
  return { items: await listHandoffs({ where, orderBy: { id: "asc" } }, now), total: ids.length };
}

type Content = Pick<ShiftReport, "unwatched" | "stops" | "decisions" | "handoffs" | "open">;

function seenOf({ unwatched, stops, decisions, handoffs, open }: Content, tag = ""): string {
  return digest(JSON.stringify({ unwatched, stops, decisions, handoffs, open }) + tagKey(tag));
}

/** It gives way to other requests as it reads, so call it outside a transaction. */
export async function gatherShift(window: Window, scope: TagScope | null, now: Date): Promise<ShiftReport> {
  const { from, to } = window;
  const jobs = await reportedJobs(scope);
  const content = {
    unwatched: await unwatchedSpans(from, to),
    stops: await givingWay(() => shiftStops(window, jobs, MOST_LISTED)),
    decisions: await givingWay(() => shiftDecisions(window, jobs, MOST_LISTED)),
    handoffs: await shiftHandoffs(window, jobs, now),
    open: await givingWay(() => openItems(to, scope, MOST_LISTED)),
  };
  const timeline = await gatherTimeline(window, scope, now);
  return {
    from: from.toISOString(),
    to: to.toISOString(),
    ...(scope && { tag: scope.tag }),
    madeAt: now.toISOString(),
    watching: watcherHealth(now).fresh,
    ...content,
    seen: seenOf(content, scope?.tag.name),
    signature: null,
    timeline: { ...timeline, jobs: timeline.jobs.slice(0, MOST_TIMELINE_ROWS) },
  };
}

/** The report with its hand-offs read again, for a caller that holds their locks. */
export async function withPresentHandoffs(
  report: ShiftReport,
  window: Window,
  scope: TagScope | null,
  now: Date,
): Promise<ShiftReport> {
  const present = { ...report, handoffs: await shiftHandoffs(window, await reportedJobs(scope), now) };
  return { ...present, seen: seenOf(present, scope?.tag.name) };
}
