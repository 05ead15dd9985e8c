import { openPause, resumeWayOf } from "@/lib/core/jobs/job";
import { isNotepadHeld } from "@/lib/core/notepad/notepad-hold";
import { resumingOf } from "@/lib/core/sources/connector";
import { plansOfSource, isSourceDown } from "@/lib/core/sources/read-sources";
import { read } from "@/lib/platform/database/database";
import type { GateFacts } from "@/lib/rules/decision/types";
import { mayWorkOnAnotherDay } from "./another-day";
import { factsOf, type Period } from "./period";
import { probeReports, type StoredReport } from "./probe-reports";

export async function laterPeriodSaved({ row }: Period): Promise<boolean> {
  const later = [{ sortAt: { gt: row.sortAt } }, { name: { gt: row.name } }];
  const where = { jobId: row.jobId, saved: true, sortAt: { gte: row.sortAt }, OR: later };
  return (await read().period.findFirst({ where, select: { id: true } })) !== null;
}

export async function gateFactsOf(
  period: Period,
  now: Date,
): Promise<GateFacts & { probes: StoredReport[]; system: string | null }> {
  const resuming = resumingOf(resumeWayOf(period.job));
  const runIds = period.runs.map(({ runId }) => runId);
  return {
    ...factsOf(period),
    jobPaused: openPause(period.job) !== null,
    resumeScope: resuming?.scope ?? "any_stage",
    retryableRuns: await resuming?.retryableRuns?.(period.job, runIds),
    sourceDown: await isSourceDown(period.job, now),
    ...(await plansOfSource(period.job, period.runs, now)),
    mayWorkOnAnotherDay: mayWorkOnAnotherDay(period, now),
    hasNotepad: period.job.notepad !== null,
    notepadHeld: await isNotepadHeld(period.job),
    laterPeriodSaved: await laterPeriodSaved(period),
    probes: await probeReports(period.row),
    handoffOpen: (await read().handoff.count({ where: { periodId: period.row.id, status: "open" } })) > 0,
  };
}
