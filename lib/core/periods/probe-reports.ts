import { chunks, groupBy } from "@/lib/base/collections";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE } from "@/lib/platform/database/sql";
import type { ProbeView } from "@/lib/protocol/probes";
import { hasLapsed } from "@/lib/rules/decision/disagreements";
import type { Finding, ProbeReport } from "@/lib/rules/decision/findings";
import { isStopped, type State } from "@/lib/rules/decision/types";
import type { Period } from "./period";

export interface StoredReport extends ProbeReport {
  round: number;
}

/** Asking again does not set the old findings aside: they hold until their agent reports anew. */
export async function probeReports(periods: PeriodRecord[]): Promise<(period: PeriodRecord) => StoredReport[]> {
  const rows = [];
  for (const some of chunks(periods, IDS_AT_ONCE)) {
    const found = await read().probe.findMany({
      where: {
        periodId: { in: some.map(({ id }) => id) },
        version: { gte: Math.min(...some.map(({ version }) => version)) },
      },
      select: { periodId: true, version: true, agent: true, at: true, round: true, findings: true },
      orderBy: [{ round: "asc" }, { id: "asc" }],
    });
    rows.push(...found);
  }
  const byPeriod = groupBy(rows, ({ periodId }) => periodId);
  return ({ id, version }) => {
    const own = byPeriod.get(id)?.filter((row) => row.version === version) ?? [];
    return [...new Map(own.map((row) => [row.agent, row])).values()].map(({ agent, at, round, findings }) => ({
      agent,
      round,
      at: at.getTime(),
      findings: JSON.parse(findings) as Finding[],
    }));
  };
}

export function probeView({ job, row }: Period, reports: StoredReport[], now: Date): ProbeView {
  return {
    reports: reports.map((report) => ({
      agent: report.agent,
      at: new Date(report.at).toISOString(),
      lapsed: hasLapsed(job.definition, report, now.getTime()),
      findings: report.findings,
    })),
    waiting: isStopped(row.state as State) && !reports.some(({ round }) => round === row.probeRound),
  };
}
