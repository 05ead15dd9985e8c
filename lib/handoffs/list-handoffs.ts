import { mustGet } from "@/lib/collections";
import { read } from "@/lib/db/database";
import type { Period as PeriodRecord, Prisma } from "@/lib/db/driver";
import { type Decision, decide } from "@/lib/decision/decide";
import type { GateFacts } from "@/lib/decision/types";
import { jobsById } from "@/lib/jobs/find-job";
import { timeZoneOf } from "@/lib/jobs/job";
import { gateFactsOf } from "@/lib/periods/gate-facts";
import { withFacts } from "@/lib/periods/load-periods";
import type { Period } from "@/lib/periods/period";
import { handoffView } from "./handoff-view";
import type { HandoffView, ListedHandoff } from "./views";

interface Decided {
  period: Period;
  facts: GateFacts;
  decision: Decision;
}

/** Oldest first. */
export async function handoffsOf({ period, facts, decision }: Decided): Promise<HandoffView[]> {
  const rows = await read().handoff.findMany({ where: { periodId: period.row.id }, orderBy: { id: "asc" } });
  return rows.map((row) => handoffView(row, period.job.name, facts, decision));
}

/** By ID. It costs a few queries for each, so it is for periods that people have handled. */
export async function decideEach(rows: PeriodRecord[], now: Date): Promise<Map<string, Decided>> {
  const decided = new Map<string, Decided>();
  if (rows.length === 0) return decided;
  const jobs = await jobsById(rows.map(({ jobId }) => jobId));
  for (const period of await withFacts(jobs.values(), rows)) {
    const facts = await gateFactsOf(period, now);
    decided.set(period.row.id, { period, facts, decision: decide(facts, now.getTime()) });
  }
  return decided;
}

export async function listHandoffs(
  query: Pick<Prisma.HandoffFindManyArgs, "where" | "orderBy" | "take">,
  now: Date,
): Promise<ListedHandoff[]> {
  const rows = await read().handoff.findMany({ ...query, include: { period: true } });
  const decided = await decideEach([...new Map(rows.map(({ period }) => [period.id, period])).values()], now);
  return rows.map((row) => {
    const { period, facts, decision } = mustGet(decided, row.periodId);
    return {
      ...handoffView(row, period.job.name, facts, decision),
      current: { ...decision.verdict, owner: period.row.owner, jobConfirmed: period.job.confirmed },
      timeZone: timeZoneOf(period.job),
    };
  });
}
