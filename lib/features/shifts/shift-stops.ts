import { groupBy, mustGet } from "@/lib/base/collections";
import { FIRST_QUIET_RANK } from "@/lib/core/periods/cache-columns";
import { periodRows } from "@/lib/core/periods/period-row";
import { read } from "@/lib/platform/database/database";
import type { OpenItem, Part, ShiftStop } from "@/lib/protocol/shifts";
import type { Verdict } from "@/lib/rules/decision/types";

const verdictOf = ({ state, reason }: { state: string; reason: string }): Verdict => ({ state, reason }) as Verdict;

/** Each period that stopped in the window, once, as it first stopped. Oldest first. */
export async function shiftStops(from: Date, to: Date, take: number): Promise<Part<ShiftStop>> {
  const logged = await read().stop.findMany({
    where: { at: { gte: from, lt: to } },
    orderBy: [{ at: "asc" }, { id: "asc" }],
  });
  const firsts = [...groupBy(logged, ({ periodId }) => periodId).values()].flatMap((stops) => stops.slice(0, 1));
  const listed = firsts.slice(0, take);
  const rows = await read().period.findMany({
    where: { id: { in: listed.map(({ periodId }) => periodId) } },
    include: { job: { select: { name: true } } },
  });
  const byId = new Map(rows.map((row) => [row.id, row]));
  const items = listed.map((stop): ShiftStop => {
    const row = mustGet(byId, stop.periodId);
    const key = { job: row.job.name, period: row.name };
    return { ...key, at: stop.at.toISOString(), stoppedAs: verdictOf(stop), current: verdictOf(row), owner: row.owner };
  });
  return { items, total: firsts.length };
}

/** Worst first, as on Triage. A stop is never left out for having changed since the window's end. */
export async function openItems(to: Date, take: number): Promise<Part<OpenItem>> {
  const where = {
    rank: { lt: FIRST_QUIET_RANK },
    OR: [{ since: { lt: to } }, { stops: { some: { at: { lt: to } } } }],
  };
  const rows = await read().period.findMany({
    where,
    orderBy: [{ rank: "asc" }, { since: "asc" }, { id: "asc" }],
    take,
  });
  const items = (await periodRows(rows)).map(({ job, period, state, reason, since }, at): OpenItem => ({
    job,
    period,
    state,
    reason,
    since,
    owner: rows[at]?.owner ?? null,
  }));
  return { items, total: await read().period.count({ where }) };
}
