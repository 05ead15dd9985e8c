import { groupBy, mustGet } from "@/lib/base/collections";
import { openPause, resumeWayOf } from "@/lib/core/jobs/job";
import { isNotepadHeld } from "@/lib/core/notepad/notepad-hold";
import { resumingOf } from "@/lib/core/sources/connector";
import { plansOfSource, isSourceDown } from "@/lib/core/sources/read-sources";
import { read } from "@/lib/platform/database/database";
import { findRows } from "@/lib/platform/database/sql";
import type { GateFacts } from "@/lib/rules/decision/types";
import { mayWorkOnAnotherDay } from "./another-day";
import { factsOf, type Period } from "./period";
import { probeReports, type StoredReport } from "./probe-reports";

export type StoredGateFacts = GateFacts & { probes: StoredReport[]; system: string | null };

/** For any number of periods. Only a source's jobs cost a query for each. */
export async function gateFactsOfAll(periods: Period[], now: Date): Promise<Map<Period, StoredGateFacts>> {
  const rows = periods.map(({ row }) => row);
  const probes = await probeReports(rows);
  const handoffs = await findRows(
    "Handoff",
    "periodId",
    rows.map(({ id }) => id),
  );
  const handedOff = new Set(handoffs.filter(({ status }) => status === "open").map(({ periodId }) => periodId));
  const facts = new Map<Period, StoredGateFacts>();
  for (const [job, ofJob] of groupBy(periods, (period) => period.job)) {
    const resuming = resumingOf(resumeWayOf(job));
    const [sourceDown, notepadHeld] = [await isSourceDown(job, now), await isNotepadHeld(job)];
    const lastSaved = await read().period.findFirst({
      where: {
        jobId: job.id,
        saved: true,
        sortAt: { gte: new Date(Math.min(...ofJob.map(({ row }) => row.sortAt.getTime()))) },
      },
      orderBy: [{ sortAt: "desc" }, { name: "desc" }],
      select: { sortAt: true, name: true },
    });
    for (const period of ofJob) {
      const { row, runs } = period;
      const savedAfterMs = lastSaved ? lastSaved.sortAt.getTime() - row.sortAt.getTime() : -1;
      facts.set(period, {
        ...factsOf(period),
        jobPaused: openPause(job) !== null,
        resumeScope: resuming?.scope ?? "any_stage",
        offers: await resuming?.offers?.(
          job,
          runs.map(({ runId }) => runId),
          now,
        ),
        sourceDown,
        ...(await plansOfSource(period, now)),
        mayWorkOnAnotherDay: mayWorkOnAnotherDay(period, now),
        hasNotepad: job.notepad !== null,
        notepadHeld,
        laterPeriodSaved: savedAfterMs > 0 || (savedAfterMs === 0 && (lastSaved?.name ?? "") > row.name),
        probes: probes(row),
        handoffOpen: handedOff.has(row.id),
      });
    }
  }
  return facts;
}

export async function gateFactsOf(period: Period, now: Date): Promise<StoredGateFacts> {
  return mustGet(await gateFactsOfAll([period], now), period);
}
