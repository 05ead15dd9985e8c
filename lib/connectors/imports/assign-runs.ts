import { groupBy } from "@/lib/base/collections";
import { isDerivedId } from "@/lib/connectors/sheet/derived-ids";
import { recordHash } from "@/lib/core/periods/record-hash";
import { cleanReport } from "@/lib/core/records/clean-record";
import { ORIGIN, type TracedRecord } from "@/lib/core/records/origin";
import type { Report } from "@/lib/rules/decision/report";
import type { PeriodRows } from "./group-periods";
import { changesBetween } from "./replaces";
import type { StoredRecord } from "./stored-records";

/** Bounds the comparisons in a period where hundreds of rows have all changed. */
const MOST_COMPARED = 20;

/** A run as the file has it: one row, or several with the same start. */
interface FileRun {
  records: TracedRecord[];
  hashes: string[];
  /** Of its last row. */
  report: Report;
}

export const hasDerivedId = (record: TracedRecord): boolean => !!record[ORIGIN]?.hasDerivedId;

/**
 * Rows with one start are one run if they are alike, or if one was written while it still ran. Any others stay apart, as two
 * rows with no start always do: in one run, a success would hide a failure.
 */
function runsIn(records: TracedRecord[]): FileRun[] {
  return [...groupBy(records, ({ runId }) => runId).values()].flatMap((sharingId) => {
    const runs: FileRun[] = [];
    for (const record of sharingId) {
      const report = cleanReport(record);
      const hash = recordHash(JSON.stringify(report));
      const isTimed = report.startedAt ?? report.lastSeenAt;
      const alike = isTimed ? runs.find(({ hashes }) => hashes.includes(hash)) : undefined;
      const open = (run: FileRun): boolean => report.status === "running" || run.report.status === "running";
      const run = alike ?? (report.startedAt ? runs.find(open) : undefined);
      if (!run) runs.push({ records: [record], hashes: [hash], report });
      else {
        run.records.push(record);
        run.hashes.push(hash);
        if (report.status !== "running") run.report = report;
      }
    }
    return runs;
  });
}

function startsAgree(one: Report, other: Report): boolean {
  return !one.startedAt || !other.startedAt || Date.parse(one.startedAt) === Date.parse(other.startedAt);
}

/** The rest of the runs, each with the stored run that it is most like: such a row has been corrected, or filled in. */
function pairChanged(
  waiting: Set<FileRun>,
  free: Map<string, StoredRecord[]>,
  give: (run: FileRun, id: string) => void,
): void {
  for (const [runId, records] of free) {
    const latest = records.findLast(({ report }) => report)?.report;
    if (!latest || !isDerivedId(runId)) continue;
    const earlier = JSON.parse(latest) as Report;
    const [closest] = [...waiting]
      .filter(({ report }) => startsAgree(report, earlier))
      .slice(0, MOST_COMPARED)
      .map((run) => ({ run, changes: changesBetween(earlier, run.report).length }))
      .sort((a, b) => a.changes - b.changes);
    if (closest) give(closest.run, runId);
  }
}

/**
 * Settles the run of each of a period's rows that have no run ID. A row that was imported before gets the run that it had,
 * wherever it now stands in the sheet, and a new one gets the next free ID.
 */
export function assignRuns({ records, period }: PeriodRows, stored: StoredRecord[]): void {
  const derived = records.filter(hasDerivedId);
  if (derived.length === 0 || (records.length === 1 && stored.length === 0)) return;
  const waiting = new Set(runsIn(derived));
  const taken = new Set(records.filter((record) => !hasDerivedId(record)).map(({ runId }) => runId));
  const imported = stored.filter(({ importId, runId }) => importId && !taken.has(runId));
  const free = groupBy(imported, ({ runId }) => runId);

  function give(run: FileRun, runId: string): void {
    waiting.delete(run);
    free.delete(runId);
    taken.add(runId);
    // A period that is inferred goes by the run ID, and must stay the one that was compared.
    for (const record of run.records) if (record.runId !== runId) Object.assign(record, { runId, period });
  }

  // What each run says now goes first: a corrected run's earlier record can be just like another run's.
  const present = [...free.values()].flatMap((ofRun) => ofRun.findLast(({ voidReason }) => !voidReason) ?? []);
  for (const candidates of [present, imported]) {
    const byHash = groupBy(candidates, ({ hash }) => hash);
    for (const run of waiting) {
      const twin = run.hashes.flatMap((hash) => byHash.get(hash) ?? []).find(({ runId }) => free.has(runId));
      if (twin) give(run, twin.runId);
    }
  }
  pairChanged(waiting, free, give);

  for (const { runId } of stored) taken.add(runId);
  for (const run of waiting) {
    const first = run.records[0]?.runId ?? "";
    let runId = first;
    for (let count = 2; taken.has(runId); count++) runId = `${first}-${count}`;
    give(run, runId);
  }
}
