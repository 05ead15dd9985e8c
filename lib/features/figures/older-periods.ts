// Periods that an earlier release stored have no figures. They are worked out from the same facts, and the log of stops.
import { groupBy } from "@/lib/base/collections";
import { PERIODS_PER_SLICE } from "@/lib/base/slices";
import type { Job } from "@/lib/core/jobs/job";
import { lockJobs } from "@/lib/core/jobs/load-jobs";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { factsOf, verdictOf, type Period } from "@/lib/core/periods/period";
import { write } from "@/lib/platform/database/database";
import { findRows, query, updateRows } from "@/lib/platform/database/sql";
import { RULES_VERSION, judgePeriod, type PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { figuresOf, isOwnStop, stopAt, type FirstStop, type PeriodFigures } from "./period-figures";

/** The first stop of its own that was logged for each period, by the period's ID. */
export async function loggedStops(judged: [Period, PeriodJudgement][]): Promise<Map<string, FirstStop>> {
  const ids = judged.map(([{ row }]) => row.id);
  const logged = groupBy(await findRows("Stop", "periodId", ids), ({ periodId }) => periodId);
  const firsts = new Map<string, FirstStop>();
  for (const [period, { runs }] of judged) {
    const stops = (logged.get(period.row.id) ?? []).sort((a, b) => a.at.getTime() - b.at.getTime());
    for (const stop of stops) {
      const [at, verdict] = [stop.at.getTime(), verdictOf(stop)];
      if (!isOwnStop(verdict)) continue;
      const run = runs.findLast(({ status, beganAt }) => status !== "refused" && beganAt <= at) ?? null;
      firsts.set(period.row.id, stopAt(period, at, verdict, verdict.state === "not_started" ? null : run));
      break;
    }
  }
  return firsts;
}

export async function workOutFigures(jobs: Job[], ids: string[], now: Date): Promise<[Period, PeriodFigures][]> {
  const periods = [...(await loadPeriods(jobs, ids)).values()];
  const judged = periods.map((period): [Period, PeriodJudgement] => [
    period,
    judgePeriod(factsOf(period), now.getTime()),
  ]);
  const logged = await loggedStops(judged);
  return judged.map(([period, judgement]) => [period, figuresOf(period, judgement, now, logged.get(period.row.id))]);
}

/** Stores the figures of some of them, newest first. Gives whether there were any. */
export async function fillOlderPeriods(now: Date): Promise<boolean> {
  const due = await query<{ id: string; name: string }>(
    `SELECT p."id", j."name" FROM "Period" p JOIN "Job" j ON j."id" = p."jobId" + 0
     WHERE p."figures" IS NULL ORDER BY p."sortAt" DESC LIMIT ${PERIODS_PER_SLICE}`,
  );
  if (due.length === 0) return false;
  // The watcher stores the figures of each period that it judges by new rules, so none is worked out twice.
  const outdated = await query(`SELECT "id" FROM "Period" WHERE "rulesVersion" < ${RULES_VERSION} LIMIT 1`);
  if (outdated.length > 0) return true;
  await write(async (tx) => {
    const jobs = await lockJobs(
      tx,
      due.map(({ name }) => name),
    );
    const workedOut = await workOutFigures(
      [...jobs.values()],
      due.map(({ id }) => id),
      now,
    );
    // A record may have reached one before the lock did.
    const unfilled = workedOut.filter(([{ row }]) => row.figures === null);
    await updateRows(
      tx,
      "Period",
      unfilled.map(([{ row }, figures]) => ({ id: row.id, figures: JSON.stringify(figures) })),
    );
  });
  return true;
}
