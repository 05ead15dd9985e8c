import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { saying } from "@/lib/base/invalid";
import { jobView, type Job } from "@/lib/core/jobs/job";
import { lifeError } from "@/lib/core/jobs/life-error";
import { findJob, lockJob, saveJobs } from "@/lib/core/jobs/load-jobs";
import { quietRank } from "@/lib/core/periods/cache-columns";
import { latestPeriods, withFacts } from "@/lib/core/periods/load-periods";
import { factsOf } from "@/lib/core/periods/period";
import { settle } from "@/lib/core/periods/settle";
import { requireRole } from "@/lib/platform/access/actor";
import { audit } from "@/lib/platform/audit/audit";
import { read, write } from "@/lib/platform/database/database";
import type { Actor } from "@/lib/protocol/access";
import type { JobView } from "@/lib/protocol/jobs";
import type { ExpectedRanges } from "@/lib/protocol/ranges";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { MEASURES, measuresOf, suggestRange, type Ranges } from "@/lib/rules/decision/ranges";

const end = z.number().min(0).max(Number.MAX_SAFE_INTEGER).nullable().default(null);

const range = z
  .strictObject({ min: end, max: end })
  .refine(({ min, max }) => min !== null || max !== null, { path: ["min"], ...saying(lifeError("emptyRange")) })
  .refine(({ min, max }) => (min ?? 0) <= (max ?? Infinity), { path: ["max"], ...saying(lifeError("reversedRange")) })
  .nullish();

/** Strict, because a misspelt measure would leave the job with no range. */
export const rangesInput = z.strictObject({ durationSeconds: range, inputRows: range, artifactBytes: range });

const SUCCESSES_TO_SUGGEST_FROM = 30;

async function suggestionsFor(job: Job, now: Date): Promise<ExpectedRanges["suggestions"]> {
  const rows = await read().period.findMany({
    where: { jobId: job.id, rank: quietRank("ok") },
    orderBy: { sortAt: "desc" },
    take: SUCCESSES_TO_SUGGEST_FROM,
  });
  const measured = (await withFacts([job], rows))
    .flatMap((period) => judgePeriod(factsOf(period), now.getTime()).deciding ?? [])
    .filter(({ orderId }) => orderId === null)
    .map((run) => measuresOf(run));
  return Object.fromEntries(
    MEASURES.flatMap((measure) => {
      const suggestion = suggestRange(
        measure,
        measured.flatMap((values) => values[measure] ?? []),
      );
      return suggestion ? [[measure, suggestion]] : [];
    }),
  );
}

export async function readExpectedRanges(actor: Actor, name: string, now: Date): Promise<ExpectedRanges> {
  requireRole(actor, "viewer");
  const job = await findJob(name);
  return { expected: jobView(job, actor, now).expected, suggestions: await suggestionsFor(job, now) };
}

/**
 * Replaces the job's ranges. They hold from now on, and for its latest period if that is a success, because that is
 * what shows the job as green. Earlier periods keep the ranges of their time, so no open stop is cleared by this.
 */
export async function confirmRanges(
  actor: Actor,
  name: string,
  input: z.infer<typeof rangesInput>,
  now: Date,
): Promise<JobView> {
  requireRole(actor, "responder");
  const ranges: Ranges = Object.fromEntries(MEASURES.flatMap((each) => (input[each] ? [[each, input[each]]] : [])));
  return write(async (tx) => {
    const job = await lockJob(tx, name);
    if (isDeepStrictEqual(ranges, job.ranges.at(-1)?.ranges ?? {})) return jobView(job, actor, now);
    const latest = [...(await latestPeriods([job.id])).values()].filter(
      ({ state }) => state === "ok" && !job.archivedAt,
    );
    const periods = await withFacts([job], latest);
    const [latestEnd] = periods.flatMap(
      (period) => judgePeriod(factsOf(period), now.getTime()).deciding?.heardAt ?? [],
    );
    job.ranges.push({ ranges, latestEnd, by: actor.name, at: now.getTime() });
    await saveJobs(tx, job);
    await audit(tx, { actor, action: "job.ranges_confirmed", at: now, job: job.name, detail: { ranges } });
    await settle(tx, periods, now);
    return jobView(job, actor, now);
  });
}
