import { rest } from "@/lib/base/background";
import { groupBy } from "@/lib/base/collections";
import { log } from "@/lib/base/log";
import { pacer } from "@/lib/base/slices";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { execute, idList, insertRows, query } from "@/lib/platform/database/sql";
import { HOUR } from "@/lib/rules/schedule/wall-clock";
import { mergeCounterSteps } from "./counters";
import type { WeekKey } from "./follow-figures";
import { talliedHours } from "./hours";
import { fillOlderPeriods } from "./older-periods";
import { isOfSpan, type PeriodFigures } from "./period-figures";
import { addPeriod, addTally, emptyTally, type Tally } from "./tally";
import { hourOf, weekOf, weekStart } from "./weeks";

/** With this many periods, a week gets tallies of its hours. An hourly job has fewer, and would gain nothing by them. */
const BUSY = 200;
const PERIODS_AT_ONCE = 2000;

interface Counted {
  sortAt: Date;
  figures: string;
}

function tallyOf(periods: Counted[]): Tally {
  const tally = emptyTally();
  const all = periods.map(({ figures }) => JSON.parse(figures) as PeriodFigures);
  for (const figures of all) if (!isOfSpan(figures)) addPeriod(tally, figures);
  return tally;
}

/** The periods of whole hours from `from` on: up to `to`, or to an earlier hour where they are many. */
async function nextPeriods(jobId: number, from: number, to: number): Promise<{ periods: Counted[]; until: number }> {
  const between = (start: Date, end: number, rest = ""): Promise<Counted[]> =>
    query(
      `SELECT "sortAt", "figures" FROM "Period" WHERE "jobId" = ? AND "sortAt" >= ? AND "sortAt" < ? ${rest}`,
      ...[jobId, start, new Date(end * HOUR)],
    );
  const first = await between(new Date(from * HOUR), to, `ORDER BY "sortAt" LIMIT ${PERIODS_AT_ONCE}`);
  const last = first[PERIODS_AT_ONCE - 1]?.sortAt;
  if (!last) return { periods: first, until: to };
  const until = hourOf(last.getTime()) + 1;
  return { periods: [...first.filter(({ sortAt }) => sortAt < last), ...(await between(last, until))], until };
}

/** Goes on from the last hour that has a tally. The week gets its own once that reaches its end. */
async function addUpWeek(tx: Tx, { jobId, week }: WeekKey, now: Date): Promise<void> {
  const [start, end] = [weekStart(week), weekStart(week + 1)];
  const earlier = await talliedHours([jobId], start, end);
  const from = earlier[0]?.hoursUntil ?? hourOf(start);
  const { periods, until } = await nextPeriods(jobId, from, Math.max(from, hourOf(Math.min(end, now.getTime()))));
  const hours = [...groupBy(periods, ({ sortAt }) => hourOf(sortAt.getTime()))].map(([hour, some]) => ({
    hour,
    tally: tallyOf(some),
  }));
  const isBusy = earlier.length > 0 || periods.length >= BUSY;
  if (isBusy) {
    await tx.figureHour.deleteMany({ where: { jobId, hour: { gte: from, lt: hourOf(end) } } });
    const rows = hours.map(({ hour, tally }) => ({ jobId, hour, tally: JSON.stringify(tally) }));
    await insertRows(tx, "FigureHour", rows);
  }
  const sum = (): Tally =>
    [...earlier.map(({ tally }) => JSON.parse(tally) as Tally), ...hours.map(({ tally }) => tally)].reduce(
      addTally,
      emptyTally(),
    );
  await execute(
    tx,
    `UPDATE "FigureWeek" SET "tally" = ?, "hoursUntil" = ? WHERE "jobId" = ? AND "week" = ?`,
    ...[until === hourOf(end) ? JSON.stringify(sum()) : null, isBusy ? until : null, jobId, week],
  );
}

const WEEKS_AT_ONCE = 100;
/** Records wait for these jobs' locks, and on SQLite for any write. */
const LONGEST_TURN_MS = 30;

type DueWeek = WeekKey & { name: string; hoursUntil: number | null };

const WEEKS = `SELECT w."jobId", w."week", w."hoursUntil", j."name" FROM "FigureWeek" w JOIN "Job" j ON j."id" = w."jobId"
  WHERE w."tally" IS NULL`;

/** Newest first. */
function endedWeeks(now: Date): Promise<DueWeek[]> {
  const sql = `${WEEKS} AND w."week" < ? ORDER BY w."week" DESC, w."jobId" DESC LIMIT ${WEEKS_AT_ONCE}`;
  return query(sql, weekOf(now.getTime()));
}

/** The present week of the jobs that have many periods in hours which have ended and have no tally. */
async function busyWeeks(now: Date): Promise<DueWeek[]> {
  const week = weekOf(now.getTime());
  const weeks = await query<DueWeek>(`${WEEKS} AND w."week" = ?`, week);
  const busy: DueWeek[] = [];
  const pace = pacer();
  for (const [hoursUntil, some] of groupBy(weeks, (each) => each.hoursUntil)) {
    const { select, json } = idList(
      "Job",
      some.map(({ jobId }) => jobId),
    );
    const found = await query<DueWeek>(
      `${WEEKS} AND w."week" = ? AND w."jobId" IN (${select}) AND (
         SELECT 1 FROM "Period" p WHERE p."jobId" = w."jobId" AND p."sortAt" >= ? AND p."sortAt" < ?
         ORDER BY p."sortAt" LIMIT 1 OFFSET ${BUSY - 1}
       ) IS NOT NULL LIMIT ${WEEKS_AT_ONCE}`,
      ...[week, json, new Date(hoursUntil === null ? weekStart(week) : hoursUntil * HOUR)],
      new Date(hourOf(now.getTime()) * HOUR),
    );
    if (busy.push(...found) >= WEEKS_AT_ONCE) break;
    await pace();
  }
  return busy;
}

/** Works on some of them. Gives whether there were any. */
async function addUpWeeks(due: DueWeek[], now: Date): Promise<boolean> {
  if (due.length === 0) return false;
  await write(async (tx) => {
    const locked = await lockJobs(
      tx,
      due.map(({ name }) => name),
    );
    const lockedIds = new Set([...locked.values()].map(({ id }) => id));
    const began = performance.now();
    for (const key of due.filter(({ jobId }) => lockedIds.has(jobId))) {
      await addUpWeek(tx, key, now);
      if (performance.now() - began > LONGEST_TURN_MS) break;
    }
  });
  return true;
}

const BUSY_REST_MS = 20;
const IDLE_REST_MS = 2000;
const FAULT_REST_MS = 60_000;
/** The search for busy weeks looks at every job. */
const BUSY_SEARCH_GAP_MS = 10_000;

/** Only speed depends on it: a week with no tally is read from its periods. Gives the function that stops it. */
export function startAddingUp(): () => Promise<void> {
  const stopping = new AbortController();
  let nextSearchAt = 0;
  async function dueWeeks(now: Date): Promise<DueWeek[]> {
    const ended = await endedWeeks(now);
    if (ended.length > 0 || performance.now() < nextSearchAt) return ended;
    const busy = await busyWeeks(now);
    if (busy.length === 0) nextSearchAt = performance.now() + BUSY_SEARCH_GAP_MS;
    return busy;
  }
  async function turn(): Promise<number> {
    try {
      const now = new Date();
      // A week can be added up only once all its periods have figures.
      const worked = [
        (await fillOlderPeriods(now)) || (await addUpWeeks(await dueWeeks(now), now)),
        await mergeCounterSteps(),
      ];
      return worked.includes(true) ? BUSY_REST_MS : IDLE_REST_MS;
    } catch (error) {
      log.error(error, "The figures could not be added up. It is tried again in a minute.");
      return FAULT_REST_MS;
    }
  }
  const running = (async () => {
    while (await rest(await turn(), stopping.signal));
  })();
  return () => {
    stopping.abort();
    return running;
  };
}
