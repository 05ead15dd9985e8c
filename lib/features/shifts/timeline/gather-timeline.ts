import { groupBy, mustGet } from "@/lib/base/collections";
import { givingWay } from "@/lib/base/slices";
import { jobFromRow, type Job } from "@/lib/core/jobs/job";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { WAITING_RANK } from "@/lib/core/periods/cache-columns";
import { countPeriods } from "@/lib/core/periods/spans";
import { stopsIn } from "@/lib/core/periods/stops-matching";
import type { TagScope } from "@/lib/core/periods/tag-scope";
import { unwatchedSpans } from "@/lib/core/periods/unwatched";
import { watcherHealth } from "@/lib/features/watcher/health";
import { read } from "@/lib/platform/database/database";
import { query } from "@/lib/platform/database/sql";
import { TIMELINE_GROUPS, shownGroup, type Timeline, type TimelineJob } from "@/lib/protocol/timeline";
import { isStopped, type Verdict } from "@/lib/rules/decision/types";
import { findPeriods, periodsById, type Window } from "./find-periods";
import { spansInWindow } from "./spans-in-window";
import { timelinePeriods } from "./timeline-period";

const byName = new Intl.Collator("en", { numeric: true }).compare;

type OpenStop = Verdict & { jobId: number; name: string; since: Date; rank: number; spanCount: number | null };

/** By job ID, in Triage's order. As in the shift report, a stop is not left out for having changed since `to`. */
async function openStops(scope: TagScope | null, to: Date): Promise<Map<number, OpenStop[]>> {
  const { sql, parameters } = stopsIn(scope);
  const rows = await query<OpenStop>(
    `SELECT p."jobId", p."name", p."state", p."reason", p."since", p."rank", p."spanCount" ${sql}
       AND (p."since" < ? OR p."sortAt" < ? OR EXISTS (SELECT 1 FROM "Stop" s WHERE s."periodId" = p."id" AND s."at" < ?))
     ORDER BY p."rank", p."since", p."id"`,
    ...[...parameters, to, to, to],
  );
  return groupBy(rows, ({ jobId }) => jobId);
}

async function jobsIn(scope: TagScope | null, only: Job | undefined): Promise<Map<number, Job>> {
  if (only) return new Map(only.archivedAt ? [] : [[only.id, only]]);
  if (scope) return jobsById([...scope.jobs.keys(), ...[...scope.blocking.values()].map(({ jobId }) => jobId)]);
  const rows = await read().job.findMany({ where: { archivedAt: null } });
  return new Map(rows.map((row) => [row.id, jobFromRow(row)]));
}

function groupOf({ open, periods, merged }: Omit<TimelineJob, "group">): TimelineJob["group"] {
  if (open) return "open";
  if (periods.some(({ state, stops }) => stops || isStopped(state))) return "settled";
  if (merged.some(({ state }) => state === "closed" || isStopped(state))) return "settled";
  return periods.length + merged.length > 0 ? "active" : "idle";
}

/** `only` narrows it to one job, whatever that job's tags are. */
export async function gatherTimeline(window: Window, scope: TagScope | null, now: Date, only?: Job): Promise<Timeline> {
  const jobs = await givingWay(() => jobsIn(scope, only));
  const blocking = only ? [] : [...(scope?.blocking ?? [])];
  const held = new Map(blocking.map(([, { jobId, holds }]) => [jobId, holds]));
  const found = await findPeriods(
    [...jobs.keys()].filter((id) => !held.has(id)),
    window,
  );
  const listed = [...found.periods, ...(await periodsById(blocking.map(([id]) => id)))];
  const periods = await timelinePeriods(jobs, listed, window, now);
  const merged = groupBy(found.merged, ({ jobId }) => jobId);
  const spans = await spansInWindow(new Map([...jobs].filter(([id]) => !held.has(id))), window);
  const open = await givingWay(() => openStops(only ? null : scope, window.to));

  const worstFirst = new Map([...open.keys()].map((id, place) => [id, place]));
  const rows = [...jobs.values()]
    .sort((a, b) => (worstFirst.get(a.id) ?? open.size) - (worstFirst.get(b.id) ?? open.size) || byName(a.name, b.name))
    .map(({ id, name, confirmed, paused, watched }): TimelineJob => {
      const stops = open.get(id) ?? [];
      const [worst] = stops;
      const waiting = countPeriods(stops.filter(({ rank }) => rank === WAITING_RANK));
      const row = {
        job: name,
        confirmed,
        paused,
        watched,
        ...(worst && {
          open: {
            period: worst.name,
            state: worst.state,
            reason: worst.reason,
            since: worst.since.toISOString(),
            count: countPeriods(stops),
            ...(waiting > 0 && { waiting }),
          },
        }),
        ...(held.has(id) && { holds: held.get(id) }),
        periods: [...(spans.get(id)?.periods ?? []), ...mustGet(periods, id)],
        merged: [...(spans.get(id)?.merged ?? []), ...(merged.get(id) ?? [])].map(
          ({ state, reason, from, to, count }) => ({
            state,
            reason,
            from,
            to,
            count,
          }),
        ),
      };
      return { ...row, group: groupOf(row) };
    })
    // Another team's job belongs here only for a stop that had begun by the window's end.
    .filter(({ holds, open }) => !holds || open);
  const groups = groupBy(rows, ({ group }) => group);
  const waiting = rows.filter((row) => shownGroup(row) === "waiting").length;
  const countOf = ({ periods, merged }: TimelineJob): number =>
    merged.reduce((sum, { count }) => sum + count, periods.length);
  return {
    from: window.from.toISOString(),
    to: window.to.toISOString(),
    ...(scope && { tag: scope.tag }),
    counts: Object.fromEntries(
      TIMELINE_GROUPS.map((group) => [group, groups.get(group)?.length ?? 0]),
    ) as Timeline["counts"],
    ...(waiting > 0 && { waiting }),
    periods: rows.reduce((sum, row) => sum + countOf(row), 0),
    jobs: TIMELINE_GROUPS.flatMap((group) => groups.get(group) ?? []),
    unwatched: await unwatchedSpans(window.from, window.to),
    watching: watcherHealth(now).fresh,
  };
}
