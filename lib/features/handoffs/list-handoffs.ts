import { mustGet } from "@/lib/base/collections";
import { timeZoneOf } from "@/lib/core/jobs/job";
import { jobsById } from "@/lib/core/jobs/load-jobs";
import { gateFactsOfAll } from "@/lib/core/periods/gate-facts";
import { withFacts } from "@/lib/core/periods/load-periods";
import type { Period } from "@/lib/core/periods/period";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord, Prisma } from "@/lib/platform/database/driver";
import type { HandoffView, ListedHandoff } from "@/lib/protocol/handoffs";
import { decide, type Decision } from "@/lib/rules/decision/decide";
import type { GateFacts } from "@/lib/rules/decision/types";
import { handoffView } from "./handoff-view";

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

/** By ID. */
export async function decideEach(rows: PeriodRecord[], now: Date): Promise<Map<string, Decided>> {
  const decided = new Map<string, Decided>();
  if (rows.length === 0) return decided;
  const jobs = await jobsById(rows.map(({ jobId }) => jobId));
  for (const [period, facts] of await gateFactsOfAll(await withFacts(jobs.values(), rows), now)) {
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
