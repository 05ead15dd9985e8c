import type { z } from "zod";
import { Problem, badInput, fieldError } from "@/lib/base/errors";
import { identifier, periodKey, periodName, prose } from "@/lib/base/fields";
import { asReason, type Phrase, type Statement } from "@/lib/base/statement";
import { changePeriod } from "@/lib/core/periods/change-period";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import {
  addAuditEntry,
  newPeriod,
  orderFacts,
  periodId,
  slotOf,
  unfreezeStages,
  type Period,
} from "@/lib/core/periods/period";
import { serverSays } from "@/lib/core/periods/server-says";
import { settle } from "@/lib/core/periods/settle";
import type { StoredRun } from "@/lib/core/periods/stored-runs";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { requireRole } from "@/lib/platform/access/actor";
import type { Actor } from "@/lib/protocol/access";
import type { Report } from "@/lib/rules/decision/report";
import { isCron } from "@/lib/rules/schedule/types";
import { adoptOrder } from "./add-to-run";

export const moveInput = periodKey.extend({ runId: identifier, toPeriod: periodName, reason: prose() });

function obstacle(from: Period, to: Period, run: StoredRun): Statement | null {
  if (!run.inferred) return decisionError("periodIsNamed");
  if (to.runs.some(({ runId }) => runId === run.runId)) return decisionError("runIdTaken", { period: to.row.name });
  const inResume = from.orders
    .map(orderFacts)
    .some(({ runId, replaces }) => runId === run.runId || replaces.some(([id]) => id === run.runId));
  return inResume ? decisionError("runInResume") : null;
}

function move(from: Period, to: Period, run: StoredRun, actor: Actor, reason: Phrase, now: Date): void {
  const { runId, fold } = run;
  if (fold.seen)
    adoptOrder(
      to,
      actor,
      { runId, beganAt: fold.started?.first ?? fold.seen.first, orderId: fold.details.orderId?.value },
      now,
    );
  from.runs = from.runs.filter((other) => other !== run);
  from.unsaved.runs.delete(run);
  unfreezeStages(to);
  to.runs.push(run);
  to.unsaved.runs.add(Object.assign(run, { periodId: to.row.id }));
  const detail = { runId, from: from.row.name, to: to.row.name, ...asReason(reason) };
  for (const period of [from, to]) addAuditEntry(period, { actor, action: "run.moved", at: now, detail });
}

/** Says whether it has moved. */
export function moveIfInferred(
  from: Period,
  to: Period,
  run: StoredRun,
  { actor, reason }: { actor: Actor; reason: Phrase },
  now: Date,
): boolean {
  if (obstacle(from, to, run)) return false;
  move(from, to, run, actor, reason, now);
  return true;
}

/** A guess gives way to a record that names the run's period, unless that record tells of another start. */
export function followNamedPeriod(
  guessed: Period,
  named: Period,
  record: { actor: Actor; runId: string; report: Report },
  now: Date,
): void {
  const run = guessed.runs.find(({ runId }) => runId === record.runId);
  if (!run) return;
  const { startedAt } = record.report;
  if (startedAt && run.fold.started && Date.parse(startedAt) !== run.fold.started.first) return;
  moveIfInferred(guessed, named, run, { actor: record.actor, reason: serverSays("periodNamedLater") }, now);
}

/** For a run whose period was inferred, and inferred wrongly. */
export async function moveRun(actor: Actor, input: z.infer<typeof moveInput>, now: Date): Promise<void> {
  requireRole(actor, "responder");
  await changePeriod(input, now, async ({ tx, period }) => {
    const { job } = period;
    const run = period.runs.find(({ runId }) => runId === input.runId);
    if (!run) throw new Problem("not_found", decisionError("noRun", { runId: input.runId }));
    const [existing] = (await loadPeriods([job], [periodId(job, input.toPeriod)])).values();
    if (!existing && isCron(job.definition.schedule) && slotOf(job, input.toPeriod) === null) {
      throw badInput(fieldError("toPeriod", decisionError("notScheduled", { example: period.row.name })));
    }
    const target = existing ?? newPeriod(job, input.toPeriod, now);
    const refusal = obstacle(period, target, run);
    if (refusal) throw new Problem("conflict", refusal);
    move(period, target, run, actor, input.reason, now);
    // Together, so that neither is judged against the other's old verdict.
    await settle(tx, [period, target], now);
  });
}
