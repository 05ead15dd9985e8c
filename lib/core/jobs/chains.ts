import { badInput, fieldError } from "@/lib/base/errors";
import { jobKey } from "@/lib/base/fields";
import { loadCalendars } from "@/lib/core/calendars/calendars";
import { jobError } from "@/lib/i18n/en/job-errors";
import { driver } from "@/lib/platform/database/database";
import type { Tx } from "@/lib/platform/database/driver";
import { findRows } from "@/lib/platform/database/sql";
import { calendarKey } from "@/lib/protocol/calendars";
import { JobGraph } from "@/lib/rules/plans/job-graph";
import type { Timetable } from "@/lib/rules/plans/matching-periods";
import { isCron } from "@/lib/rules/schedule/types";
import { calendarOf, goesBy, jobFromRow, type Job } from "./job";
import { lifeError } from "./life-error";
import { lockJobs } from "./load-jobs";

export interface Chains {
  graph: JobGraph<Job>;
  /** Null for a job with no cron schedule. */
  timetableOf(job: Job): Timetable | null;
}

async function graphOf(jobs: Job[]): Promise<JobGraph<Job>> {
  const rows = await findRows(
    "Job",
    "chain",
    jobs.flatMap(({ chain }) => chain ?? []),
  );
  return new JobGraph([...rows.sort((a, b) => a.id - b.id).map(jobFromRow), ...jobs]);
}

/** These jobs, as the caller has them, with all the others of their chains. */
export async function loadChains(jobs: Job[]): Promise<Chains> {
  const graph = await graphOf(jobs);
  const calendars = await loadCalendars(graph.jobs.flatMap((job) => calendarOf(job) ?? []));
  return {
    graph,
    timetableOf(job) {
      const { schedule, period } = job.definition;
      const calendar = calendars.get(calendarKey(calendarOf(job) ?? "")) ?? null;
      return isCron(schedule) ? { schedule, period, calendar } : null;
    },
  };
}

/** For jobs that are locked. It locks again, because their chain may have grown while that lock was waited for. */
export async function lockChains(tx: Tx, jobs: Job[]): Promise<Chains> {
  await driver().lockJobs(
    tx,
    jobs.map(({ key }) => key),
  );
  return loadChains(jobs);
}

export async function jobsNeededBy(job: Job): Promise<Job[]> {
  return (await graphOf([job])).needsOf(job);
}

/** The jobs that name this one among their needs. */
export async function jobsThatNeed(job: Job): Promise<Job[]> {
  const graph = await graphOf([job]);
  return graph.jobs.filter((other) => graph.needsOf(other).includes(job));
}

/** Refuses an unknown job and a circle. Gives the jobs that are needed, locked, so that two changes cannot close a circle. */
export async function checkNeeds(tx: Tx, job: Job, needs: string[]): Promise<Job[]> {
  if (needs.length === 0) return [];
  const needed = await lockJobs(tx, needs);
  const unknown = needs.find((name) => !needed.has(jobKey(name)));
  if (unknown !== undefined) {
    const message = jobError("neededJobUnknown", { name: unknown });
    throw badInput(fieldError("needs", message));
  }
  // The job would wait for it every night.
  const archived = [...needed.values()].find(
    (each) => each.archivedAt && !job.definition.needs.some((name) => goesBy(each, name)),
  );
  if (archived) throw badInput(fieldError("needs", lifeError("needsArchived", { name: archived.name })));
  const changed = { ...job, definition: { ...job.definition, needs } };
  const circle = (await graphOf([...needed.values(), changed])).circleThrough(changed);
  if (!circle) return [...needed.values()];
  const way = circle.map(({ name }) => name).join(" → ");
  throw badInput(fieldError("needs", jobError("circle", { way })));
}

/** Makes one chain of the job's and those of the jobs that it needs. A chain is never split: it only says what to lock. */
export async function joinChain(tx: Tx, job: Job, needs: string[]): Promise<void> {
  const members = [job, ...(await checkNeeds(tx, job, needs))];
  if (members.length === 1) return;
  job.chain = Math.min(...members.map(({ chain, id }) => chain ?? id));
  await tx.job.updateMany({
    where: {
      OR: [{ id: { in: members.map(({ id }) => id) } }, { chain: { in: members.flatMap(({ chain }) => chain ?? []) } }],
    },
    data: { chain: job.chain },
  });
}
