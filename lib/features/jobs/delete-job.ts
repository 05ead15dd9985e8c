import { Problem } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import { PERIODS_PER_SLICE, givingWay } from "@/lib/base/slices";
import { jobsThatNeed } from "@/lib/core/jobs/chains";
import type { Job } from "@/lib/core/jobs/job";
import { lifeError } from "@/lib/core/jobs/life-error";
import { findJob, jobsById, lockJob, saveJobs } from "@/lib/core/jobs/load-jobs";
import { sliceOfBacklog } from "@/lib/core/periods/judge-again";
import { loadRuns } from "@/lib/core/periods/stored-runs";
import { allConnectors } from "@/lib/core/sources/connector";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import { read, write } from "@/lib/platform/database/database";
import type { Prisma, Tx } from "@/lib/platform/database/driver";
import { execute, idList, query } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";

/** Each table comes before those that it points to. */
const BY_PERIOD: Partial<Record<Prisma.ModelName, (periods: string) => string>> = {
  Record: (periods) => `"runRowId" IN (SELECT "id" FROM "Run" WHERE "periodId" IN (${periods}))`,
  ...Object.fromEntries(
    ["Run", "Act", "Order", "Probe", "AssistantFinding", "Item", "Handoff", "Stop", "PeriodNeed"].map((table) => [
      table,
      (periods: string) => `"periodId" IN (${periods})`,
    ]),
  ),
  Period: (periods) => `"id" IN (${periods})`,
};

/** These go at once, with the job's name. */
const FEW_BY_JOB: Partial<Record<Prisma.ModelName, string>> = {
  FormerName: "jobId",
  PingCheck: "id",
  NotepadHold: "jobId",
  FigureWeek: "jobId",
  FigureHour: "jobId",
  StageChange: "jobId",
};

function manyByJob(): Prisma.ModelName[] {
  return [...allConnectors().flatMap(({ jobTables = [] }) => jobTables), "Alert", "Drill", "NotepadChange"];
}

export function tablesOfAJob(): string[] {
  return [...Object.keys(BY_PERIOD), ...Object.keys(FEW_BY_JOB), ...manyByJob(), "PlanStep"];
}

const ROWS_PER_SLICE = 1000;
/** One period can have any number of these. */
const UNBOUNDED = ["Record", "Item"];

/** Gives whether that was all. */
async function deleteSome(tx: Tx, table: Prisma.ModelName, condition: string, value: unknown): Promise<boolean> {
  const sql = `SELECT "id" FROM "${table}" WHERE ${condition} LIMIT ${ROWS_PER_SLICE}`;
  const ids = (await query<{ id: string | number }>(sql, value)).map(({ id }) => id);
  const { select, json } = idList(table, ids);
  if (ids.length > 0) await execute(tx, `DELETE FROM "${table}" WHERE "id" IN (${select})`, json);
  return ids.length < ROWS_PER_SLICE;
}

async function deleteFew(tx: Tx, { id }: Job): Promise<void> {
  for (const [table, column] of Object.entries(FEW_BY_JOB))
    await execute(tx, `DELETE FROM "${table}" WHERE "${column}" = ?`, id);
}

/** A plan goes with its last step. Gives whether that was all. */
async function deleteSomeSteps(tx: Tx, { id: jobId }: Job): Promise<boolean> {
  const steps = await query<{ id: string; planId: string }>(
    `SELECT "id", "planId" FROM "PlanStep" WHERE "jobId" = ? LIMIT ${ROWS_PER_SLICE}`,
    jobId,
  );
  if (steps.length === 0) return true;
  await tx.planStep.deleteMany({ where: { id: { in: steps.map(({ id }) => id) } } });
  const plans = [...new Set(steps.map(({ planId }) => planId))];
  await tx.plan.deleteMany({ where: { id: { in: plans }, steps: { none: {} } } });
  return steps.length < ROWS_PER_SLICE;
}

/** Newest first, so that what pages show goes first. Gives whether that was all. */
async function deleteSomePeriods(tx: Tx, job: Job): Promise<boolean> {
  const sql = `SELECT "id", "items" FROM "Period" WHERE "jobId" = ? ORDER BY "sortAt" DESC LIMIT ${PERIODS_PER_SLICE}`;
  const periods = await query<{ id: string; items: string | null }>(sql, job.id);
  const ids = periods.map(({ id }) => id);
  const runs = job.sourceKey === null ? [] : await loadRuns("periodId", ids);
  if (runs.length > 0)
    await tx.sourceEvidence.deleteMany({ where: { id: { in: runs.map(({ runId }) => `${job.id}/${runId}`) } } });
  const { select, json } = idList("Period", ids);
  for (const [table, conditionFor] of Object.entries(BY_PERIOD)) {
    // Where a few periods have all the items, PostgreSQL would read that whole table to find none.
    if (table === "Item" && periods.every(({ items }) => items === null)) continue;
    if (!UNBOUNDED.includes(table)) await execute(tx, `DELETE FROM "${table}" WHERE ${conditionFor(select)}`, json);
    else if (!(await deleteSome(tx, table as Prisma.ModelName, conditionFor(select), json))) return false;
  }
  return ids.length < PERIODS_PER_SLICE;
}

/** Gives whether the job is gone. */
async function deleteSlice(tx: Tx, job: Job): Promise<boolean> {
  const emptied = [await deleteSomeSteps(tx, job)];
  for (const table of manyByJob()) emptied.push(await deleteSome(tx, table, `"jobId" = ?`, job.id));
  if (emptied.includes(false) || !(await deleteSomePeriods(tx, job))) return false;
  // Again, because the watcher may have judged one of its periods meanwhile.
  await deleteFew(tx, job);
  if (job.sourceKey !== null) await tx.sourceEvidence.deleteMany({ where: { id: { startsWith: `${job.id}/` } } });
  await tx.job.delete({ where: { id: job.id } });
  return true;
}

/** Removes what is left of a deleted job, a slice at a time. */
export async function removeHistory(jobId: number, stopping?: AbortSignal): Promise<void> {
  const job = (await jobsById([jobId])).get(jobId);
  while (job?.backlog === "delete" && !stopping?.aborted)
    if ((await sliceOfBacklog(job, deleteSlice)) !== false) return;
}

/**
 * No request can name it any more, because no name may hold a line break. It stays in its chain, where the periods that
 * its own have needed still lead to them.
 */
function withoutIdentity(job: Job): Job {
  const name = `${job.name}\n${job.id}`;
  const definition = { ...job.definition, needs: [], tags: [] };
  return {
    ...job,
    name,
    key: jobKey(name),
    formerNames: [],
    definition,
    sourceId: null,
    backlog: "delete",
  };
}

/**
 * The job's names are free again at once, and a long history is removed in the background. The audit log, signed shift
 * reports and the history of sent messages stay.
 */
export async function deleteJob(actor: Actor, name: string, now: Date): Promise<void> {
  requireRole(actor, "admin");
  // Before the lock, because it reads the whole history's index.
  const { id } = await findJob(name);
  const periods = await givingWay(() => read().period.count({ where: { jobId: id } }));
  await write(async (tx) => {
    const job = await lockJob(tx, name);
    if (!job.archivedAt) throw new Problem("conflict", lifeError("notArchived"));
    const jobs = (await jobsThatNeed(job)).map((each) => each.name);
    if (jobs.length > 0) throw new Problem("conflict", lifeError("isNeededByArchived", { jobs: jobs.join(", ") }));
    await saveJobs(tx, withoutIdentity(job));
    await deleteFew(tx, job);
    await deleteSlice(tx, job);
    const detail = { periods, formerNames: job.formerNames };
    await audit(tx, { actor, action: "job.deleted", at: now, job: job.name, detail });
    announce("job", job.name);
    announce("access");
  });
}
