import { groupBy } from "@/lib/base/collections";
import { recordHash } from "@/lib/core/records/add-to-run";
import { cleanReport } from "@/lib/core/records/clean-record";
import { ORIGIN, type TracedRecord } from "@/lib/core/records/origin";
import type { Report } from "@/lib/rules/decision/report";
import type { StoredRecord } from "./stored-records";

export interface FileRow {
  record: TracedRecord;
  runId: string;
  report: Report;
  hash: string;
  /** The same content in the same run, stored already: the latest that is not void, if any is not. */
  twin: StoredRecord | undefined;
  isNew: boolean;
}

export const contentKey = ({ runId, hash }: { runId: string; hash: string }): string => `${hash} ${runId}`;

/** Sets a period's rows beside its stored records, and tells the new ones as `addToRun` will. */
export function fileRows(records: TracedRecord[], stored: StoredRecord[], standsAlone: boolean): FileRow[] {
  // In a first import, most rows have nothing to be compared with, and so need no cleaning or hashing.
  const [only] = records;
  if (only && records.length === 1 && standsAlone)
    return [{ record: only, runId: only.runId, report: only, hash: "", twin: undefined, isNew: true }];
  const twins = groupBy(stored, contentKey);
  const seen = new Set(twins.keys());
  return records.map((record) => {
    const report = cleanReport(record);
    const row = { record, runId: record.runId, report, hash: recordHash(JSON.stringify(report)) };
    const isNew = !seen.has(contentKey(row)) || (!report.lastSeenAt && !!record[ORIGIN]?.exported);
    seen.add(contentKey(row));
    const alike = twins.get(contentKey(row));
    return { ...row, twin: alike?.findLast(({ voidReason }) => !voidReason) ?? alike?.at(-1), isNew };
  });
}
