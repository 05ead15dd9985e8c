import { FIRST_QUIET_RANK, quietRank } from "@/lib/core/periods/cache-columns";
import { withFacts } from "@/lib/core/periods/load-periods";
import { factsOf, upstreamOf, type Period } from "@/lib/core/periods/period";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { query } from "@/lib/platform/database/sql";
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

/**
 * Another period of the same job that this one has to wait for. A resume waits only for one that is running: the
 * person who ordered it has answered for the notepad. `forPlan` says that one of the two is a plan's step. Such a step
 * runs alone even where the job's runs may overlap, because without us there would be no second run.
 */
export async function heldByOtherPeriod(
  { job, row }: Pick<Period, "job" | "row">,
  start: "scheduled" | "resume",
  now: Date,
): Promise<Hold | null> {
  const steps = await query<{ periodId: string }>(
    `SELECT "periodId" FROM "PlanStep" WHERE "status" = 'running' AND "jobId" + 0 = ?`,
    job.id,
  );
  const waitsForRuns = job.definition.overlap === "hold";
  const waitsForEffects = job.notepad !== null && start === "scheduled";
  if (!waitsForRuns && !waitsForEffects && steps.length === 0) return null;
  const moving = { rank: { in: [quietRank("resuming"), quietRank("running")] } };
  const stopped = { rank: { lt: FIRST_QUIET_RANK }, mayHaveWritten: true };
  const rows = await read().period.findMany({ where: { jobId: job.id, id: { not: row.id }, OR: [moving, stopped] } });

  let running: Hold | null = null;
  for (const other of await withFacts([job], rows)) {
    const { counted, verdict } = judgePeriod(factsOf(other), now.getTime());
    // An overdue run still has a heartbeat. A silent one holds only its own period, or one dead host would stop the job for good.
    const live = counted.some((run) => ["running", "overdue"].includes(run.verdict.reason) && run.leftRunning === 0);
    const forPlan = steps.some(({ periodId }) => periodId === row.id || periodId === other.row.id);
    if ((waitsForRuns || forPlan) && (live || verdict.reason === "claimed"))
      running ??= { cause: "other_period_running", period: other.row.name, forPlan };
    if (running && waitsForRuns) return running;
    const earlier = !row.slotAt || other.row.sortAt < row.slotAt;
    const inDoubt =
      verdict.state !== "running" && counted.some((run) => run.effects.some(({ state }) => state === "unknown"));
    if (waitsForEffects && earlier && inDoubt) return { cause: "earlier_effect_unknown", period: other.row.name };
  }
  return running;
}

/** The job's periods whose starts have waited, and that nothing keeps from running at their next ask. Oldest first. */
export async function startsInLine(jobId: number): Promise<PeriodRecord[]> {
  const where = { jobId, rank: quietRank("due"), reason: "waiting", runs: { some: {} } };
  const rows = await read().period.findMany({ where, orderBy: { sortAt: "asc" } });
  return rows.filter((row) => (upstreamOf(row) ?? []).every(({ standing }) => standing === "done"));
}
