import { z } from "zod";
import { type Actor, requireRole } from "@/lib/access/actor";
import { read, write } from "@/lib/db/database";
import { mayHaveWritten } from "@/lib/decision/judge-period";
import { isStopped } from "@/lib/decision/types";
import { type PeriodKey, instant, jobKey, jobName, prose, versionedPeriodKey } from "@/lib/fields";
import { findJob } from "@/lib/jobs/find-job";
import { lockJobs } from "@/lib/jobs/lock-jobs";
import { addClosure } from "./add-act";
import { loadPeriods } from "./load-periods";
import { periodId } from "./period";
import { periodRows } from "./period-row";
import { rejudge } from "./rejudge";
import { HARMLESS, settle } from "./settle";
import type { Page, PeriodRow } from "./views";

const MOST_AT_ONCE = 1000;

export const skippableQuery = z.object({ from: instant.optional(), to: instant.optional(), job: jobName.optional() });
export const skipsInput = z.object({ periods: z.array(versionedPeriodKey).min(1).max(MOST_AT_ONCE), reason: prose() });

/** The harmless stops in a time window, oldest first. Skipping them brings up the next thousand. */
export async function listSkippable(actor: Actor, query: z.infer<typeof skippableQuery>): Promise<Page<PeriodRow>> {
  requireRole(actor, "viewer");
  const jobId = query.job ? (await findJob(query.job)).id : undefined;
  const since = { gte: query.from && new Date(query.from), lte: query.to && new Date(query.to) };
  const rows = await read().period.findMany({
    where: { jobId, since, ...HARMLESS },
    orderBy: { since: "asc" },
    take: MOST_AT_ONCE,
  });
  return { items: await periodRows(rows), nextCursor: null };
}

/** Skips just the periods that the person saw. One that has changed since, or has a write that matters, is left open. */
export async function skipMany(
  actor: Actor,
  input: z.infer<typeof skipsInput>,
  now: Date,
): Promise<{ skipped: number; left: PeriodKey[] }> {
  requireRole(actor, "responder");
  return write(async (tx) => {
    const jobs = await lockJobs(
      tx,
      input.periods.map(({ job }) => job),
    );
    const idOf = (key: PeriodKey): string => periodId(jobs.get(jobKey(key.job)) ?? { id: 0 }, key.period);
    const periods = await loadPeriods(jobs.values(), input.periods.map(idOf));

    const left: PeriodKey[] = [];
    for (const { version, ...key } of input.periods) {
      const period = periods.get(idOf(key));
      const judgement = period && rejudge(period, now);
      if (
        judgement &&
        period.row.version === version &&
        isStopped(judgement.verdict.state) &&
        (period.row.harmless || !mayHaveWritten(judgement))
      ) {
        addClosure(period, actor, { as: "skipped", reason: input.reason }, now);
      } else left.push(key);
    }
    await settle(tx, [...periods.values()], now);
    return { skipped: input.periods.length - left.length, left };
  });
}
