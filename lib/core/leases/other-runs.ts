import { NOT_OK } from "@/lib/core/periods/by-rank";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { loadInBrief } from "@/lib/core/periods/load-in-brief";
import { withFacts } from "@/lib/core/periods/load-periods";
import { factsOf, upstreamOf, type Period } from "@/lib/core/periods/period";
import { hasEffectInDoubt, hasLiveRun, holdsOf } from "@/lib/core/periods/stop-marks";
import { write } from "@/lib/platform/database/database";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, query, updateRows } from "@/lib/platform/database/sql";
import type { KnownRun } from "@/lib/protocol/leases";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import type { RefusalCause } from "@/lib/rules/decision/report";
import type { JudgedRun } from "@/lib/rules/decision/types";

/** Oldest first, after those whose records are all void. */
export function knownRuns(period: Period, judged: JudgedRun[]): KnownRun[] {
  const voided = period.runs.filter(({ runId }) => !judged.some((run) => run.runId === runId));
  return [
    ...voided.map(({ runId }) => ({ runId, status: null, isResume: false, usedWorkFolder: false })),
    ...judged.map(({ runId, status, orderId, usedWorkFolder }) => ({
      runId,
      status,
      isResume: orderId !== null,
      usedWorkFolder,
    })),
  ];
}

interface Hold {
  cause: RefusalCause;
  period: string;
  forPlan?: boolean;
}

type Start = Pick<Period, "job" | "row">;

/** Those that are running or about to, and the stops in which a run still is. */
async function othersAtWork({ job, row }: Start, now: Date): Promise<Period[]> {
  const rows = await query<{ id: string }>(
    `SELECT "id" FROM "Period" WHERE "jobId" = ? AND ${NOT_OK} AND "rank" BETWEEN ${quietRank("resuming")} AND ${quietRank("running")}
     UNION ALL SELECT "id" FROM "Period" WHERE "jobId" = ? AND "holds" = 'run'`,
    job.id,
    job.id,
  );
  const others = rows.filter(({ id }) => id !== row.id);
  return [...(await loadInBrief([job], others, now)).values()];
}

/** The oldest of the other stops with an effect in doubt and no live run, if there is one. */
async function oldestInDoubt({ job, row }: Start, now: Date): Promise<Period[]> {
  for (let most = 1; ; most = IDS_AT_ONCE) {
    const rows = await query<PeriodRecord>(
      `SELECT * FROM "Period" WHERE "jobId" = ? AND "holds" = 'effect' AND "id" <> ? ORDER BY "sortAt" LIMIT ?`,
      job.id,
      row.id,
      most,
    );
    if (rows.length === 0) return [];
    const stops = await withFacts([job], rows);
    const marks = stops.map((stop) => ({ id: stop.row.id, holds: holdsOf(judgePeriod(factsOf(stop), now.getTime())) }));
    // The migration that brought the mark could not judge, so it marked every stop that may have written.
    const wrong = marks.filter(({ holds }) => holds !== "effect");
    await write((tx) => updateRows(tx, "Period", wrong));
    const oldest = stops.find((_, at) => marks[at]?.holds === "effect");
    if (oldest) return [oldest];
  }
}

/**
 * Another period of the same job that this one has to wait for. A resume waits only for one that is running: the
 * person who ordered it has answered for the notepad. `forPlan` says that one of the two is a plan's step. Such a step
 * runs alone even where the job's runs may overlap, because without us there would be no second run.
 */
export async function heldByOtherPeriod(own: Start, start: "scheduled" | "resume", now: Date): Promise<Hold | null> {
  const { job, row } = own;
  const steps = await query<{ periodId: string }>(
    `SELECT "periodId" FROM "PlanStep" WHERE "status" = 'running' AND "jobId" + 0 = ?`,
    job.id,
  );
  const waitsForRuns = job.definition.overlap === "hold";
  const waitsForEffects = job.notepad !== null && start === "scheduled";
  if (!waitsForRuns && !waitsForEffects && steps.length === 0) return null;
  const inDoubt = waitsForEffects ? await oldestInDoubt(own, now) : [];
  const others = [...inDoubt, ...(await othersAtWork(own, now))].sort((a, b) => +a.row.sortAt - +b.row.sortAt);

  let running: Hold | null = null;
  for (const other of others) {
    const judgement = judgePeriod(factsOf(other), now.getTime());
    const forPlan = steps.some(({ periodId }) => periodId === row.id || periodId === other.row.id);
    if ((waitsForRuns || forPlan) && (hasLiveRun(judgement) || judgement.verdict.reason === "claimed"))
      running ??= { cause: "other_period_running", period: other.row.name, forPlan };
    if (running && waitsForRuns) return running;
    const earlier = !row.slotAt || other.row.sortAt < row.slotAt;
    if (waitsForEffects && earlier && hasEffectInDoubt(judgement))
      return { cause: "earlier_effect_unknown", period: other.row.name };
  }
  return running;
}

/** The job's periods whose starts have waited, and that nothing keeps from running at their next ask. Oldest first. */
export async function startsInLine(jobId: number): Promise<PeriodRecord[]> {
  const rows = await query<PeriodRecord>(
    `SELECT * FROM "Period" p WHERE "jobId" = ? AND ${NOT_OK} AND "rank" = ${quietRank("due")} AND "reason" = 'waiting'
       AND (SELECT 1 FROM "Run" WHERE "periodId" = p."id" LIMIT 1) IS NOT NULL`,
    jobId,
  );
  rows.sort((a, b) => +a.sortAt - +b.sortAt);
  return rows.filter((row) => (upstreamOf(row) ?? []).every(({ standing }) => standing === "done"));
}
