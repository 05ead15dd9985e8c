import { z } from "zod";
import { Problem } from "@/lib/base/errors";
import { prose } from "@/lib/base/fields";
import { PERIOD_KEY, changePeriod, keyOf } from "@/lib/core/periods/change-period";
import { addAuditEntry } from "@/lib/core/periods/period";
import { unpackRun } from "@/lib/core/periods/stored-runs";
import { eraseFindings } from "@/lib/core/probes/assistant-findings";
import { removeOutput } from "@/lib/core/probes/fetched-output";
import { expireEvidence } from "@/lib/core/sources/evidence";
import { decisionError } from "@/lib/i18n/en/decision-errors";
import { serverNotes } from "@/lib/i18n/en/server-notes";
import { requireRole } from "@/lib/platform/access/actor";
import type { AuditEntry } from "@/lib/platform/audit/audit";
import { read } from "@/lib/platform/database/database";
import type { Prisma, Record as RecordRow } from "@/lib/platform/database/driver";
import type { Actor } from "@/lib/protocol/access";
import { foldRecords, type RunFold, type Stamped } from "@/lib/rules/decision/fold";
import type { Report } from "@/lib/rules/decision/report";
import { runsOfRecords } from "./read-records";
import { withoutFreeText } from "./tombstone";

export const voidInput = z.object({ reason: prose() });

const BLANKED = serverNotes.blanked;

const blankedValues = (notepad: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.keys(notepad).map((key) => [key, BLANKED]));

/** For a run that can no longer be folded again from its records. */
function blankedFold(whole: RunFold): RunFold {
  const fold = withoutFreeText(whole, BLANKED);
  const { input, artifact, details, effects } = fold;
  const blanked = (text?: Stamped<string>): Stamped<string> | undefined => text && { ...text, value: BLANKED };
  return {
    ...fold,
    input: { ...input, ...(input.id && { id: blanked(input.id) }) },
    artifact: { ...artifact, ...(artifact.location && { location: blanked(artifact.location) }) },
    details: {
      ...details,
      ...(details.notepad && { notepad: { ...details.notepad, value: blankedValues(details.notepad.value) } }),
    },
    effects: effects.map((effect) => ({ ...effect, ref: blanked(effect.ref) })),
  };
}

/** Changes one record, and folds its run again from the records that are not void. */
async function correct(
  id: string,
  entry: AuditEntry,
  change: (record: RecordRow) => Prisma.RecordUpdateInput,
): Promise<void> {
  const runRowId = (await runsOfRecords([id])).get(id);
  const found = runRowId && (await read().run.findUnique({ where: { id: runRowId }, select: { period: PERIOD_KEY } }));
  if (!found) throw new Problem("not_found", decisionError("noRecord"));
  await changePeriod(keyOf(found.period), entry.at, async ({ tx, period }) => {
    const run = period.runs.find((each) => each.id === runRowId);
    if (!run) throw new Problem("out_of_date", decisionError("runMoved"));
    if (run.fold.removed && entry.action !== "record.blanked")
      throw new Problem("conflict", decisionError("pastRetention"));
    await unpackRun(tx, run);
    const record = await tx.record.findUnique({ where: { id } });
    if (!record) throw new Problem("not_found", decisionError("noRecord"));
    await tx.record.update({ where: { id }, data: change(record) });
    if (entry.action === "record.blanked") {
      await removeOutput(tx, period);
      await eraseFindings(tx, [period.row.id], BLANKED);
      await expireEvidence(tx, [run]);
    }

    const records = await tx.record.findMany({ where: { runRowId: run.id, voidedAt: null } });
    run.fold = run.fold.removed
      ? blankedFold(run.fold)
      : foldRecords(
          records.map(({ report, receivedAt, sequence }) => ({
            report: JSON.parse(report) as Report,
            receivedAt: receivedAt.getTime(),
            sequence,
          })),
        );
    period.unsaved.runs.add(run);
    addAuditEntry(period, { ...entry, detail: { recordId: id, runId: run.runId, ...entry.detail } });
  });
}

/** The record stays in the history, marked, and counts for nothing. */
export async function voidRecord(
  actor: Actor,
  id: string,
  { reason }: z.infer<typeof voidInput>,
  now: Date,
): Promise<void> {
  requireRole(actor, "responder");
  await correct(id, { actor, action: "record.voided", at: now, detail: { reason } }, (record) => {
    if (record.voidedAt) throw new Problem("conflict", decisionError("alreadyVoid"));
    return { voidedAt: now, voidedBy: actor.name, voidReason: reason };
  });
}

/** The audit log keeps who had voided it, and why. */
export async function unvoidRecord(
  actor: Actor,
  id: string,
  { reason }: z.infer<typeof voidInput>,
  now: Date,
): Promise<void> {
  requireRole(actor, "responder");
  await correct(id, { actor, action: "record.unvoided", at: now, detail: { reason } }, (record) => {
    if (!record.voidedAt) throw new Problem("conflict", decisionError("notVoid"));
    return { voidedAt: null, voidedBy: null, voidReason: null };
  });
}

const FREE_TEXT = ["reason", "log", "nextOwner", "resumeWhen"] as const;

/** For a secret or personal data that slipped in. A mark stays, because a row with a reason is a failed run. */
export async function blankRecord(actor: Actor, id: string, now: Date): Promise<void> {
  requireRole(actor, "admin");
  await correct(id, { actor, action: "record.blanked", at: now }, (record) => {
    const report = JSON.parse(record.report) as Report;
    for (const field of FREE_TEXT) report[field] &&= BLANKED;
    report.notes &&= [];
    delete report.reasonStatement;
    delete report.noteStatements;
    report.notepad &&= blankedValues(report.notepad);
    if (report.input) report.input.id &&= BLANKED;
    if (report.artifact) report.artifact.location &&= BLANKED;
    for (const effect of report.effects ?? []) effect.ref &&= BLANKED;
    return { report: JSON.stringify(report) };
  });
}
