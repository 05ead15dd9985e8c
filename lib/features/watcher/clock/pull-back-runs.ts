import { SLACK_SECONDS, slotAt } from "@/lib/connectors/healthchecks/pairing";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { newPeriod, periodId, type Period, type StoredRun } from "@/lib/core/periods/period";
import { settle } from "@/lib/core/periods/settle";
import { moveIfInferred } from "@/lib/core/records/move-run";
import { SYSTEM } from "@/lib/platform/access/actor";
import type { Record as RecordRow, Tx } from "@/lib/platform/database/driver";
import { horizon } from "@/lib/platform/database/future";
import { foldRecords } from "@/lib/rules/decision/fold";
import type { Arrival, Report } from "@/lib/rules/decision/report";
import { periodOfSlot } from "@/lib/rules/schedule/periods";
import { isCron } from "@/lib/rules/schedule/types";
import { trueTime, type Step } from "./step";

/** A start that is dated by its own arrival, as a ping's is, has the server's time too. */
function arrivalOf({ report: json, receivedAt, sequence }: RecordRow, step: Step, now: Date): Arrival {
  const report = JSON.parse(json) as Report;
  const at = trueTime(receivedAt.getTime(), step, now);
  if (report.startedAt === receivedAt.toISOString()) report.startedAt = new Date(at).toISOString();
  return { report, receivedAt: at, sequence };
}

/** Left where it is, it would hide a start that is missed there, and its own slot would count as missed. */
async function refile(tx: Tx, period: Period, run: StoredRun, now: Date): Promise<void> {
  const { job } = period;
  const { schedule } = job.definition;
  const began = run.fold.started?.first ?? run.fold.seen?.first ?? Infinity;
  const slot = began <= now.getTime() ? slotAt(job.definition, began, SLACK_SECONDS) : null;
  if (slot === null || !isCron(schedule)) return;
  const name = periodOfSlot(schedule, job.definition.period, slot);
  if (name === period.row.name) return;
  const [target = newPeriod(job, name, now)] = (await loadPeriods([job], [periodId(job, name)])).values();
  const reason = "The server's clock was fast when it reported.";
  if (moveIfInferred(period, target, run, { actor: SYSTEM, reason }, now)) await settle(tx, [period, target], now);
}

/** Folds again each run that was last heard of in the future, so that it can go silent and give up its lease. */
export async function pullBackRuns(tx: Tx, period: Period, step: Step, now: Date): Promise<void> {
  const ahead = period.runs.filter(({ fold }) => !fold.removed && (fold.seen?.heard ?? 0) > horizon(now).getTime());
  for (const run of ahead) {
    const records = await tx.record.findMany({ where: { runRowId: run.id, voidedAt: null } });
    run.fold = foldRecords(records.map((record) => arrivalOf(record, step, now)));
    period.unsaved.runs.add(run);
    if (step.leapt && period.row.slotAt && period.row.slotAt > now) await refile(tx, period, run, now);
  }
}
