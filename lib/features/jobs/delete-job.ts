import { Problem } from "@/lib/base/errors";
import { jobsThatNeed } from "@/lib/core/jobs/chains";
import type { Job } from "@/lib/core/jobs/job";
import { lifeError } from "@/lib/core/jobs/life-error";
import { lockJob } from "@/lib/core/jobs/load-jobs";
import { allConnectors } from "@/lib/core/sources/connector";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { announce } from "@/lib/platform/database/changes";
import { write } from "@/lib/platform/database/database";
import type { Prisma, Tx } from "@/lib/platform/database/driver";
import { execute } from "@/lib/platform/database/sql";
import type { Actor } from "@/lib/protocol/access";

const ITS_PERIODS = `(SELECT "id" FROM "Period" WHERE "jobId" = ?)`;
const BY_PERIOD = `"periodId" IN ${ITS_PERIODS}`;
const BY_JOB = `"jobId" = ?`;

/** Where a job has rows, each table before those that it points to. */
const OWN_TABLES: Partial<Record<Prisma.ModelName, string>> = {
  Record: `"runRowId" IN (SELECT "id" FROM "Run" WHERE ${BY_PERIOD})`,
  Run: BY_PERIOD,
  Act: BY_PERIOD,
  Order: BY_PERIOD,
  Probe: BY_PERIOD,
  Item: BY_PERIOD,
  Handoff: BY_PERIOD,
  Stop: BY_PERIOD,
  PeriodNeed: BY_PERIOD,
  Period: BY_JOB,
  PlanStep: BY_JOB,
  Alert: BY_JOB,
  Drill: BY_JOB,
  FigureWeek: BY_JOB,
  NotepadChange: BY_JOB,
  NotepadHold: BY_JOB,
  FormerName: BY_JOB,
  StageChange: BY_JOB,
  PingCheck: `"id" = ?`,
};

export function rowsOfAJob(): Partial<Record<Prisma.ModelName, string>> {
  const ofConnectors = allConnectors().flatMap(({ jobTables = [] }) => jobTables);
  return { ...Object.fromEntries(ofConnectors.map((table) => [table, BY_JOB])), ...OWN_TABLES };
}

async function deleteRows(tx: Tx, { id }: Job): Promise<void> {
  const plans = (await tx.planStep.groupBy({ by: ["planId"], where: { jobId: id } })).map(({ planId }) => planId);
  for (const [table, condition] of Object.entries(rowsOfAJob()))
    await execute(tx, `DELETE FROM "${table}" WHERE ${condition}`, id);
  await tx.sourceEvidence.deleteMany({ where: { id: { startsWith: `${id}/` } } });
  await tx.plan.deleteMany({ where: { id: { in: plans }, steps: { none: {} } } });
  await tx.job.delete({ where: { id } });
}

/** The audit log, signed shift reports and the history of sent messages stay. The job's names are free again. */
export async function deleteJob(actor: Actor, name: string, now: Date): Promise<void> {
  requireRole(actor, "admin");
  await write(async (tx) => {
    const job = await lockJob(tx, name);
    if (!job.archivedAt) throw new Problem("conflict", lifeError("notArchived"));
    const jobs = (await jobsThatNeed(job)).map((each) => each.name);
    if (jobs.length > 0) throw new Problem("conflict", lifeError("isNeededByArchived", { jobs: jobs.join(", ") }));
    const periods = await tx.period.count({ where: { jobId: job.id } });
    await deleteRows(tx, job);
    const detail = { periods, formerNames: job.formerNames };
    await audit(tx, { actor, action: "job.deleted", at: now, job: job.name, detail });
    announce("job", job.name);
    announce("access");
  });
}
