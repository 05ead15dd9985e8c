import { groupBy } from "@/lib/collections";
import { loadPeriods } from "@/lib/periods/load-periods";
import { newPeriod, periodId } from "@/lib/periods/period";
import { ORIGIN } from "@/lib/records/origin";
import { runLookup } from "@/lib/records/place-records";
import { recordWarnings } from "@/lib/records/record-warnings";
import { type Receipt, warn } from "@/lib/records/store-records";
import { isPastRetention, pastRetentionWarning } from "@/lib/retention/tombstone";
import { type FileRow, fileRows } from "./file-rows";
import { findCorrections } from "./find-corrections";
import { type PeriodRows, batchesOf, isStandIn } from "./group-periods";
import { givingWay } from "./giving-way";
import { type StoredRecord, recordsInPeriods, recordsLike, withoutKnownExports } from "./stored-records";
import type { Correction } from "./views";

export interface Comparison extends Receipt {
  /** The periods that have something new. */
  changed: PeriodRows[];
  /** By the ID of the record that is replaced. */
  corrections: Map<string, Correction>;
}

const ROWS_AT_ONCE = 250;
const idOf = ({ job, period }: PeriodRows): string => periodId(job, period);

async function compareBatch(
  batch: PeriodRows[],
  file: Map<string, PeriodRows>,
  result: Comparison,
  now: Date,
): Promise<void> {
  const known = batch.filter(({ job }) => !isStandIn(job));
  const periods = await loadPeriods(new Set(known.map(({ job }) => job)), known.map(idOf));
  const stored = groupBy(await recordsInPeriods([...periods.keys()]), (record) => record.periodId);
  const unknown = new Set(await withoutKnownExports(batch.flatMap(({ records }) => records)));
  const compared = batch.map((group) => ({
    group,
    rows: fileRows(
      group.records.filter((record) => unknown.has(record)),
      stored.get(idOf(group)) ?? [],
      isStandIn(group.job),
    ),
  }));
  // Without a start time, two periods' runs can be alike in every field.
  const dated = compared.flatMap(({ group: { job }, rows }) =>
    rows.flatMap(({ runId, hash, report }) =>
      report.startedAt && !isStandIn(job) ? { lookup: runLookup(job, runId), hash } : [],
    ),
  );
  const leftBehind = (await recordsLike(dated)).filter(
    (old) => !file.get(old.periodId)?.records.some(({ runId }) => runId === old.runId),
  );
  const alike = groupBy(leftBehind, ({ lookup, hash }) => `${hash} ${lookup}`);

  for (const { group, rows: all } of compared) {
    const period = periods.get(idOf(group)) ?? newPeriod(group.job, group.period, now, null);
    const rows = all.filter(({ runId, report }) => {
      const past = isPastRetention(period.runs.find((run) => run.runId === runId)?.fold, report, true);
      if (past) warn(result, [pastRetentionWarning(runId)]);
      return !past;
    });
    const added = rows.filter(({ isNew }) => isNew).length;
    result.accepted += added;
    result.duplicates += group.records.length - added;
    if (added > 0) result.changed.push(group);
    for (const { runId, report, twin } of rows) {
      warn(result, recordWarnings(period, runId, report));
      if (twin?.voidReason)
        warn(result, [`A row of the run "${runId}" of "${group.job.name}" was voided earlier, and stays void.`]);
    }
    // An export is a copy of history, and corrects nothing.
    if (isStandIn(group.job) || group.records[0]?.[ORIGIN]?.exported) continue;
    const strays = ({ runId, hash }: FileRow): StoredRecord[] =>
      alike.get(`${hash} ${runLookup(group.job, runId)}`) ?? [];
    for (const correction of findCorrections({ period, rows, stored: stored.get(idOf(group)) ?? [], strays }))
      result.corrections.set(correction.recordId, correction);
  }
}

/** What storing the file would do. It only reads, so it holds up no writer. */
export async function compareWithStored(
  groups: PeriodRows[],
  now: Date,
  onProgress: (rows: number) => void,
): Promise<Comparison> {
  const result: Comparison = { accepted: 0, duplicates: 0, warnings: [], changed: [], corrections: new Map() };
  const file = new Map(groups.filter(({ job }) => !isStandIn(job)).map((group) => [idOf(group), group]));
  for (const batch of batchesOf(groups, ({ records }) => records.length, ROWS_AT_ONCE)) {
    await givingWay(() => compareBatch(batch, file, result, now));
    onProgress(result.accepted + result.duplicates);
  }
  return result;
}
