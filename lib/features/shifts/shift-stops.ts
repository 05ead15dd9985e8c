import { groupBy, mustGet } from "@/lib/base/collections";
import { pacer } from "@/lib/base/slices";
import { WAITING_RANK } from "@/lib/core/periods/cache-columns";
import type { PeriodListener } from "@/lib/core/periods/listeners";
import { verdictOf, type Period } from "@/lib/core/periods/period";
import { periodRows } from "@/lib/core/periods/period-row";
import { LONGEST_SPAN_MS, countPeriods, partBetween, spanOf } from "@/lib/core/periods/spans";
import { stopsIn } from "@/lib/core/periods/stops-matching";
import type { TagScope } from "@/lib/core/periods/tag-scope";
import type { Period as PeriodRecord, Prisma, Stop, Tx } from "@/lib/platform/database/driver";
import { findRows, insertMissingRows, query } from "@/lib/platform/database/sql";
import { batchesOf, isUnderWay } from "@/lib/protocol/batches";
import type { OpenItem, Part, ShiftReport, ShiftStop } from "@/lib/protocol/shifts";
import { isStopped, type State } from "@/lib/rules/decision/types";
import { rowsInWindow } from "./rows-in-window";
import type { Window } from "./timeline/find-periods";

const LATE_NEWS_MS = 60_000;

/** A stop whose news came late is logged again when it pages: the shift that was woken has to find it too. */
function stopsOf({ id, since, pageAt, state, reason }: PeriodRecord): Prisma.StopCreateManyInput[] {
  const began = { id: `${id}/${since.getTime()}/${reason}`, periodId: id, at: since, state, reason };
  const pagedLate = pageAt && pageAt.getTime() - since.getTime() > LATE_NEWS_MS && pageAt.getTime() <= Date.now();
  return pagedLate ? [began, { ...began, id: `${id}/${pageAt.getTime()}/paged`, at: pageAt }] : [began];
}

const kindOf = ({ id }: Stop): string => id.slice(id.lastIndexOf("/") + 1);

/** The parts of a span have stopped with it, though they may be stops no longer. Each missed its start at its own time. */
async function stopsOfParts(periods: Period[]): Promise<Prisma.StopCreateManyInput[]> {
  const parts = periods.flatMap(({ row, unsaved: { partOf } }) =>
    partOf && partOf.id !== row.id ? { row, partOf } : [],
  );
  const logged = await findRows("Stop", "periodId", [...new Set(parts.map(({ partOf }) => partOf.id))]);
  const bySpan = groupBy(logged, ({ periodId }) => periodId);
  return parts.flatMap(({ row, partOf }) =>
    (bySpan.get(partOf.id) ?? []).map((stop) => {
      const kind = kindOf(stop);
      const at = +stop.at + (kind === "no_start" ? +row.sortAt - +partOf.sortAt : 0);
      return { ...stop, id: `${row.id}/${at}/${kind}`, periodId: row.id, at: new Date(at) };
    }),
  );
}

/** Keeps each stop, so that a shift report still has it after the period has recovered. */
export function stopLogListener(tx: Tx): PeriodListener {
  const hasStopped = ({ state, reason, planId }: PeriodRecord): boolean =>
    isStopped(state as State) && !(planId && reason === "requested");
  let inherited: Prisma.StopCreateManyInput[] = [];
  return {
    async judged(judged) {
      inherited = await stopsOfParts(judged.map(([period]) => period));
    },
    stored: (changed) => insertMissingRows(tx, "Stop", [...inherited, ...changed.filter(hasStopped).flatMap(stopsOf)]),
  };
}

type LoggedStop = Stop & Pick<PeriodRecord, "jobId" | "span" | "spanCount">;

const LOGGED = `SELECT t.*, p."jobId", p."span", p."spanCount" FROM "Stop" t JOIN "Period" p ON p."id" = t."periodId"`;

/** A span's missed start is logged for its last time. This keeps of it the starts that were missed in the window. */
function withinWindow(stop: LoggedStop, { from, to }: Window): LoggedStop[] {
  const span = kindOf(stop) === "no_start" ? spanOf(stop) : null;
  if (!span) return stop.at < to ? [stop] : [];
  const grace = +stop.at - span.to;
  const part = partBetween(span, +from - grace, +to - grace);
  return part ? [{ ...stop, at: new Date(part.to + grace), spanCount: part.count }] : [];
}

/** Each period that stopped in the window, once, as it first stopped. Oldest first. */
export async function shiftStops(window: Window, jobs: Map<number, string>, take: number): Promise<Part<ShiftStop>> {
  const afterwards = { from: window.to, to: new Date(+window.to + LONGEST_SPAN_MS) };
  const all = [
    ...(await rowsInWindow<LoggedStop>(window, `${LOGGED} WHERE true`)),
    ...(await rowsInWindow<LoggedStop>(afterwards, `${LOGGED} WHERE p."span" IS NOT NULL`)),
  ];
  const pace = pacer();
  const logged: LoggedStop[] = [];
  for (const stop of all.filter(({ jobId }) => jobs.has(jobId))) {
    logged.push(...withinWindow(stop, window));
    if (stop.span) await pace();
  }
  const byPeriod = [
    ...groupBy(
      logged.sort((a, b) => +a.at - +b.at),
      ({ periodId }) => periodId,
    ).values(),
  ];
  const firsts = byPeriod.flatMap((stops) => stops.slice(0, 1));
  // A span that pages in the window does so for all of its periods.
  const total = byPeriod.reduce((sum, stops) => sum + Math.max(...stops.map(({ spanCount }) => spanCount ?? 1)), 0);
  const listed = firsts.slice(0, take);
  const ids = listed.map(({ periodId }) => periodId);
  const rows = await findRows("Period", "id", ids);
  const byId = new Map(rows.map((row) => [row.id, row]));
  const items = listed.map((stop): ShiftStop => {
    const row = mustGet(byId, stop.periodId);
    const key = { job: mustGet(jobs, row.jobId), period: row.name };
    return { ...key, at: stop.at.toISOString(), stoppedAs: verdictOf(stop), current: verdictOf(row), owner: row.owner };
  });
  return { items, total };
}

/** Worst first, as on Triage. A stop is never left out for having changed since the window's end. */
export async function openItems(to: Date, scope: TagScope | null, take: number): Promise<ShiftReport["open"]> {
  const { sql, parameters } = stopsIn(scope);
  const open = await query<{ id: string; rank: number; spanCount: number | null }>(
    `SELECT p."id", p."rank", p."spanCount" ${sql} AND (p."since" < ? OR EXISTS (SELECT 1 FROM "Stop" s WHERE s."periodId" = p."id" AND s."at" < ?))
     ORDER BY p."rank", p."since", p."id"`,
    ...[...parameters, to, to],
  );
  const ids = open.slice(0, take).map(({ id }) => id);
  const rows = (await findRows("Period", "id", ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
  const items = (await periodRows(rows)).map((row, at): OpenItem => {
    const { job, period, state, reason, since } = row;
    // Counts that are still moving would change the report before a lead could sign it.
    const batches = isUnderWay(row) ? [] : batchesOf(row);
    const holds = scope?.blocking.get(rows[at]?.id ?? "")?.holds;
    return {
      job,
      period,
      state,
      reason,
      since,
      owner: rows[at]?.owner ?? null,
      ...(batches.length > 0 && { batches }),
      ...(holds && { holds }),
      ...(rows[at]?.rank === WAITING_RANK && { waiting: true }),
    };
  });
  const waiting = countPeriods(open.filter(({ rank }) => rank === WAITING_RANK));
  return { items, total: countPeriods(open), ...(waiting > 0 && { waiting }) };
}
