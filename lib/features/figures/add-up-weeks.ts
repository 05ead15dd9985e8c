import { rest } from "@/lib/base/background";
import { log } from "@/lib/base/log";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { write } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { execute, query } from "@/lib/platform/database/sql";
import { mergeCounterSteps } from "./counters";
import type { WeekKey } from "./follow-figures";
import { fillOlderPeriods } from "./older-periods";
import type { PeriodFigures } from "./period-figures";
import { addPeriod, emptyTally } from "./tally";
import { weekOf, weekStart } from "./weeks";

async function addUpWeek(tx: Tx, { jobId, week }: WeekKey): Promise<void> {
  const rows = await query<{ figures: string }>(
    `SELECT "figures" FROM "Period" WHERE "jobId" = ? AND "sortAt" >= ? AND "sortAt" < ?`,
    jobId,
    new Date(weekStart(week)),
    new Date(weekStart(week + 1)),
  );
  const tally = emptyTally();
  for (const { figures } of rows) addPeriod(tally, JSON.parse(figures) as PeriodFigures);
  const sql = `UPDATE "FigureWeek" SET "tally" = ? WHERE "jobId" = ? AND "week" = ?`;
  await execute(tx, sql, JSON.stringify(tally), jobId, week);
}

const WEEKS_AT_ONCE = 100;
/** Records wait for these jobs' locks, and on SQLite for any write. */
const LONGEST_TURN_MS = 30;

/** Stores the tallies of some weeks that have ended, newest first. Gives whether there were any. */
async function addUpWeeks(now: Date): Promise<boolean> {
  const due = await query<WeekKey & { name: string }>(
    `SELECT w."jobId", w."week", j."name" FROM "FigureWeek" w JOIN "Job" j ON j."id" = w."jobId"
     WHERE w."tally" IS NULL AND w."week" < ? ORDER BY w."week" DESC, w."jobId" DESC LIMIT ${WEEKS_AT_ONCE}`,
    weekOf(now.getTime()),
  );
  if (due.length === 0) return false;
  await write(async (tx) => {
    const locked = await lockJobs(
      tx,
      due.map(({ name }) => name),
    );
    const lockedIds = new Set([...locked.values()].map(({ id }) => id));
    const began = performance.now();
    for (const key of due.filter(({ jobId }) => lockedIds.has(jobId))) {
      await addUpWeek(tx, key);
      if (performance.now() - began > LONGEST_TURN_MS) break;
    }
  });
  return true;
}

const BUSY_REST_MS = 20;
const IDLE_REST_MS = 2000;
const FAULT_REST_MS = 60_000;

/** Only speed depends on it: a week with no tally is read from its periods. Gives the function that stops it. */
export function startAddingUp(): () => Promise<void> {
  const stopping = new AbortController();
  async function turn(): Promise<number> {
    try {
      const now = new Date();
      // A week can be added up only once all its periods have figures.
      const worked = [(await fillOlderPeriods(now)) || (await addUpWeeks(now)), await mergeCounterSteps()];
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
