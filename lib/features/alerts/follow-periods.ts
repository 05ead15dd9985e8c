import { v7 as uuid } from "uuid";
import { mustGet } from "@/lib/base/collections";
import type { PeriodListener } from "@/lib/core/periods/listeners";
import { withFacts } from "@/lib/core/periods/load-periods";
import { changeRow, factsOf, waitsForMoreStops, type Period } from "@/lib/core/periods/period";
import type { Alert, Tx } from "@/lib/platform/database/driver";
import { insertRows } from "@/lib/platform/database/sql";
import type { PeriodJudgement } from "@/lib/rules/decision/judge-period";
import { isToldElsewhere } from "@/lib/rules/decision/upstream";
import { advanceAlerts, type AlertsToAdvance } from "./advance-alerts";
import type { AlertNews } from "./next-step";
import { SEVERITY, isStop, phaseOf, type Phase } from "./open-stop";
import { stopsToAlert } from "./stops-in-a-row";

/** Stops that a late record would take back. */
const UNHEARD = ["no_start", "silent", "overdue"];
const CLOSED_BY_A_PERSON = ["done", "by_hand", "skipped"];

function isHistory({ job, row }: Period): boolean {
  return row.history || (row.reason === "no_start" && row.dueAt !== null && row.dueAt < job.createdAt);
}

function pageAt({ job: { definition }, row }: Period, now: Date): Date {
  if (!UNHEARD.includes(row.reason)) return now;
  const missedAt = row.reason === "no_start" && row.dueAt && row.dueAt.getTime() + definition.graceSeconds * 1000;
  return new Date(Math.max(now.getTime(), (missedAt || now.getTime()) + definition.lateSeconds * 1000));
}

/** Brings a period's alert columns in line with its verdict. Gives nothing where its alert need not hear of it. */
function follow(period: Period, judgement: PeriodJudgement, now: Date, inARow: boolean): AlertNews | undefined {
  const { row, unsaved } = period;
  const before = row.alertPhase as Phase | null;
  const isQuiet = (row.upstream ?? row.planId) !== null && isToldElsewhere(factsOf(period), judgement.verdict);
  const phase = isQuiet ? "waiting" : phaseOf(judgement, row.mayHaveWritten && !row.harmless);
  // Once a person resumes it, it is today's work.
  if (phase === "resuming") changeRow(period, { history: false });
  if (!before && (!phase || SEVERITY[phase] === 0 || isHistory(period))) return undefined;
  if (!inARow && waitsForMoreStops(period)) return undefined;

  const heldBack = row.pageAt !== null && row.pageAt > now;
  if (heldBack && row.history) {
    changeRow(period, { alertId: null, alertPhase: null, pageAt: null });
    return {};
  }
  const due = pageAt(period, now);
  const goesOn = isStop(before) && isStop(phase) && row.pageAt !== null && row.pageAt <= due;
  if (phase === before && !unsaved.owner && (goesOn || !isStop(phase))) return undefined;

  changeRow(period, { alertPhase: phase, pageAt: phase && (goesOn ? row.pageAt : due) });
  const resumed = phase === "resuming" || phase === "waiting" || (before === "resuming" && !phase);
  return {
    ...((resumed || CLOSED_BY_A_PERSON.includes(row.reason)) && { attended: true }),
    ...(row.reason === "superseded" && { superseded: true }),
    ...(unsaved.acts.some(({ kind }) => kind === "items") && { ruledOnItems: true }),
    ...(before === "resuming" && isStop(phase) && { resumeStopped: row.name }),
    ...(unsaved.owner && { [unsaved.owner]: row.name }),
  };
}

function newAlert({ job, row }: Period, now: Date): Alert {
  return {
    id: uuid(),
    jobId: job.id,
    openedAt: now,
    period: row.name,
    raisedAt: null,
    severity: 0,
    callingAt: null,
    reminders: 0,
    remindedAt: null,
    escalatedAt: null,
    calmAt: null,
    closedAt: null,
    endings: null,
    nextLookAt: null,
  };
}

async function joinAlerts(tx: Tx, periods: Period[], now: Date): Promise<void> {
  const open = await tx.alert.findMany({
    where: { jobId: { in: [...new Set(periods.map(({ job }) => job.id))] }, closedAt: null },
    select: { id: true, jobId: true },
  });
  const byJob = new Map(open.map((alert) => [alert.jobId, alert.id]));
  const made: Alert[] = [];
  for (const period of periods) {
    if (!byJob.has(period.job.id)) {
      const alert = newAlert(period, now);
      byJob.set(alert.jobId, alert.id);
      made.push(alert);
    }
    changeRow(period, { alertId: mustGet(byJob, period.job.id) });
  }
  await insertRows(tx, "Alert", made);
}

/**
 * Puts each new stop into its job's one open alert, before the periods are stored, and notes in `touched` which alerts
 * have to move on. Each period carries what its alert last saw, so healthy ones cost no statement.
 * `inARow` says that these are as many stops as their job's `alertAfter` asks for.
 */
async function followPeriods(
  tx: Tx,
  judged: [Period, PeriodJudgement][],
  touched: AlertsToAdvance,
  now: Date,
  inARow: boolean,
): Promise<void> {
  const joining: Period[] = [];
  for (const [period, judgement] of judged) {
    const wasOpen = period.row.alertPhase !== null;
    const happened = follow(period, judgement, now, inARow);
    if (!happened) continue;
    if (!wasOpen) joining.push(period);
    const { job } = period;
    touched.set(job.id, { job, happened: { ...happened, ...touched.get(job.id)?.happened } });
  }
  if (joining.length > 0) await joinAlerts(tx, joining, now);
}

export function alertListener(tx: Tx, now: Date): PeriodListener {
  const touched: AlertsToAdvance = new Map();
  let inARow = false;
  return {
    judged: (judged) => followPeriods(tx, judged, touched, now, inARow),
    async settled(periods, store) {
      inARow = true;
      for (const job of new Set(periods.filter(waitsForMoreStops).map((period) => period.job)))
        await store(await withFacts([job], await stopsToAlert(job, now)));
      await advanceAlerts(tx, touched, now);
    },
  };
}
