import { v7 as uuid } from "uuid";
import { markStarted } from "@/lib/core/periods/orders";
import { unfreezeStages, wasSent, type Period } from "@/lib/core/periods/period";
import { recordContent, recordHash } from "@/lib/core/periods/record-hash";
import { rejudge } from "@/lib/core/periods/rejudge";
import { hasRoomToPack, newRun, unpackRecords, type StoredRun } from "@/lib/core/periods/stored-runs";
import type { Order } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { addToFold, unstamp, type RunFold } from "@/lib/rules/decision/fold";
import { type Report } from "@/lib/rules/decision/report";
import { ORIGIN, type TracedRecord } from "./origin";

export interface Incoming {
  actor: Actor;
  runId: string;
  inferred: boolean;
  imported: boolean;
  record: TracedRecord;
  report: Report;
  /** The report as it is stored. */
  json: string;
}

/** Stands for one content in one run, in the set of what has a row already. */
export const seenKey = (runRowId: string, hash: string): string => `${runRowId} ${hash}`;

function valuesOf({ end, input, artifact, details, effects, stageStates }: RunFold): string {
  return JSON.stringify([
    end?.value,
    unstamp(input),
    unstamp(artifact),
    unstamp(details),
    effects.map(({ state }) => state.value),
    stageStates?.map(({ state }) => state.value),
  ]);
}

/**
 * A record with no time of its own is dated by its arrival, so the same words again can be news: a heartbeat, or a
 * second send that is `unknown` after a refused one. It is a mere repeat only if the run has ended and it changes nothing.
 */
function isRepeat({ record, report, imported }: Incoming, before: RunFold, after: RunFold): boolean {
  if (record[ORIGIN]?.putBack || (!report.lastSeenAt && record[ORIGIN]?.exported)) return false;
  if (report.lastSeenAt || imported || report.status === "refused") return true;
  const ended = before.end ?? (!before.running && before.details.reason);
  return !!ended && valuesOf(before) === valuesOf(after);
}

function runFor(period: Period, { runId, inferred }: Incoming): StoredRun {
  const known = period.runs.find((run) => run.runId === runId);
  if (known) return known;
  const run = newRun({ periodId: period.row.id, jobId: period.job.id, runId, inferred });
  period.runs.push(run);
  return run;
}

function hasContent({ id, records, unsavedRows }: StoredRun, json: string, seen: Set<string>): boolean {
  if (records) {
    const content = recordContent(json);
    return records.some(([, , report]) => recordContent(JSON.stringify(report)) === content);
  }
  const hash = recordHash(json);
  return seen.has(seenKey(id, hash)) || unsavedRows.some((row) => row.hash === hash);
}

function keep(run: StoredRun, { actor, record, report, json }: Incoming, receivedAt: Date): void {
  const { importId = null, exported } = record[ORIGIN] ?? {};
  // A later file finds an imported record by its content, and an exported one keeps its ID. Both need a row.
  if (!importId && !exported && hasRoomToPack(run)) {
    run.records.push([receivedAt.getTime(), actor.id, report]);
    run.packedAt ??= receivedAt;
    return;
  }
  unpackRecords(run);
  run.unsavedRows.push({
    id: exported?.id ?? uuid(),
    runRowId: run.id,
    sequence: run.recordCount,
    hash: recordHash(json),
    receivedAt,
    senderId: actor.id,
    importId,
    report: json,
    voidedAt: null,
    voidedBy: null,
    voidReason: null,
  });
}

/** Adds a record to its run, in memory. False for a duplicate. */
export function addToRun(period: Period, incoming: Incoming, seen: Set<string>, now: Date): boolean {
  const { actor, report, json } = incoming;
  const run = runFor(period, incoming);
  if (run.inferred && !incoming.inferred) period.unsaved.runs.add(Object.assign(run, { inferred: false }));

  const sequence = run.recordCount + 1;
  const receivedAt = incoming.record[ORIGIN]?.exported?.receivedAt ?? now;
  const fold = addToFold(run.fold, { report, receivedAt: receivedAt.getTime(), sequence });
  if (hasContent(run, json, seen) && isRepeat(incoming, run.fold, fold)) return false;

  if (fold.seen && !run.fold.seen) {
    adoptOrder(
      period,
      actor,
      { runId: run.runId, beganAt: fold.started?.first ?? fold.seen.first, orderId: report.orderId },
      now,
    );
    // A new run ran the job as it is now, so the period is no longer judged by the stages of its day.
    unfreezeStages(period);
  }
  period.unsaved.runs.add(Object.assign(run, { fold, recordCount: sequence }));
  keep(run, incoming, receivedAt);
  return true;
}

/** Sheets give times to the minute, and hosts' clocks differ a little. */
const CLOCK_SLACK_MS = 60_000;

interface NewRun {
  runId: string;
  beganAt: number;
  orderId: string | undefined;
}

function carriesOut(order: Order, run: NewRun): boolean {
  // An order that fell silent was still being carried out, as its run now shows.
  if (run.orderId) return run.orderId === order.id && ["issued", "claimed", "unknown"].includes(order.status);
  // A run from before the order is late news, not the resume. It cancels the order like any new fact.
  const open = wasSent(order)
    ? ["claimed", "unknown"].includes(order.status)
    : ["manual", "by_hand"].includes(order.via) && order.status === "issued";
  return open && run.beganAt >= order.issuedAt.getTime() - CLOCK_SLACK_MS;
}

/** Lets a run that is about to get its first record carry out the period's order, if it is the run for it. */
export function adoptOrder(period: Period, actor: Actor, run: NewRun, now: Date): void {
  const order = period.orders.at(-1);
  if (!order || order.runId !== null) return;
  // Earlier records of the same batch may have cancelled it.
  rejudge(period, now);
  // Its own end made one new version. Any other means that the facts have moved on.
  const factsUnchanged =
    order.endCause !== "new_facts" && period.row.version <= order.version + (order.status === "unknown" ? 1 : 0);
  if (factsUnchanged && carriesOut(order, run)) markStarted(period, order, actor, run.runId, now);
}
