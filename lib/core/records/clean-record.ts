import { cutTo } from "@/lib/base/fields";
import { maskFields, maskName, maskSecrets } from "@/lib/base/mask-secrets";
import type { RunRecord } from "@/lib/protocol/record-schema";
import { statementBeside } from "@/lib/protocol/statement-schema";
import type { Report } from "@/lib/rules/decision/report";

const LOG_BYTES = 64 * 1024;
const REASON_LENGTH = 4000;

// Both mask a margin beyond what they keep, so that the cut cannot split a secret and leave half of it unrecognised.

function logTail(log: string): string {
  const bytes = Buffer.from(maskSecrets(log.slice(-2 * LOG_BYTES)));
  return bytes.length <= LOG_BYTES
    ? bytes.toString()
    : bytes
        .subarray(-LOG_BYTES)
        .toString()
        .replace(/^\uFFFD+/, "");
}

function reasonHead(reason: string): string {
  const masked = maskSecrets(reason.slice(0, 2 * REASON_LENGTH));
  return masked.length <= REASON_LENGTH ? masked : `${cutTo(masked, REASON_LENGTH)}…`;
}

const byKey = <Value>(values: Record<string, Value>): Record<string, Value> =>
  Object.fromEntries(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)));

/** The names by which a record is filed, and which its report leaves out. */
export function withMaskedNames<Sent extends RunRecord>(record: Sent): Sent {
  const [period, runId] = [record.period && maskName(record.period), maskName(record.runId)];
  return period === record.period && runId === record.runId ? record : { ...record, period, runId };
}

/** What is stored of a record: no secrets, bounded text, and the same JSON for the same content. */
export function cleanReport(record: RunRecord): Report {
  const { reason, log, notepad, stageStates } = record;
  // Not a spread, to which V8 adds fields slowly.
  const report = Object.assign({}, record, {
    job: undefined,
    period: undefined,
    runId: undefined,
    notepad: notepad && byKey(notepad),
    stageStates: stageStates && byKey(stageStates),
    notes: record.notes?.map(maskSecrets),
    reason: reason && reasonHead(reason),
    reasonStatement: undefined,
    noteStatements: undefined,
    log: log && logTail(log),
  });
  const clean: Report = maskFields(report, ["reason", "log"]);
  clean.reasonStatement = statementBeside(clean.reason, record.reasonStatement);
  clean.noteStatements = record.noteStatements?.flatMap(
    (sent) => statementBeside(clean.notes?.[record.notes?.indexOf(sent.text) ?? -1], sent) ?? [],
  );
  return clean;
}
