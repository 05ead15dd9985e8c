import { groupBy } from "@/lib/base/collections";
import { PERIODS_PER_SLICE } from "@/lib/base/slices";
import type { Statement } from "@/lib/base/statement";
import { isDerivedId } from "@/lib/connectors/sheet/derived-ids";
import { inBatches, pause } from "@/lib/connectors/sheet/pacing";
import { loadPeriods } from "@/lib/core/periods/load-periods";
import { newPeriod, periodId } from "@/lib/core/periods/period";
import { ORIGIN } from "@/lib/core/records/origin";
import { MOST_WARNINGS, pastRetentionWarning, recordWarnings } from "@/lib/core/records/record-warnings";
import { isPastRetention } from "@/lib/core/records/tombstone";
import type { Correction } from "@/lib/protocol/imports";
import { assignRuns, hasDerivedId } from "./assign-runs";
import { findCorrections, findPutBack, isRespelt, sameSheetAs, type OtherJobs } from "./find-corrections";
import { batchesOf, isStandIn, weightOf, type PeriodRows } from "./group-periods";
import { findMovedStarts, type DerivedRow } from "./moved-starts";
import { say } from "./say";
import {
  contentKey,
  fileRows,
  anyCorrectable,
  recordsInPeriods,
  recordsLike,
  withoutKnownExports,
  type FileRow,
  type StoredRecord,
  type StrayRecord,
} from "./stored-records";

interface Comparison {
  accepted: number;
  duplicates: number;
  /** By their text. */
  warnings: Map<string, Statement>;
  /** The periods that have something new. */
  changed: PeriodRows[];
  /** By the ID of the record that is replaced. */
  corrections: Map<string, Correction>;
}

interface WholeFile {
  periods: Map<string, PeriodRows>;
  canCorrect: boolean;
  /** The earlier imports that had any of its rows. */
  sharingRows: Set<string>;
  /** By the record's ID. */
  ofOtherJobs: Map<string, OtherJobs>;
  derivedRows: DerivedRow[];
  /** By content and run ID, the records that the file no longer has where they are. Many jobs can share one such key. */
  leftBehind: Map<string, StrayRecord[]>;
}

const idOf = ({ job, period }: PeriodRows): string => periodId(job, period);

function warn({ warnings }: Comparison, more: Statement[]): void {
  for (const warning of more) if (warnings.size < MOST_WARNINGS) warnings.set(warning.text, warning);
}

/** For a period that gets new rows. */
function periodWarnings({ job, period, records }: PeriodRows): Statement[] {
  const hasNoOrder =
    records.length > 1 && records.some((record) => hasDerivedId(record) && !record.startedAt && !record.lastSeenAt);
  return [
    ...(job.archivedAt ? [say("archived", { job: job.name })] : []),
    ...(hasNoOrder ? [say("orderOfRows", { job: job.name, period })] : []),
  ];
}

function settleRunIds(group: PeriodRows, stored: StoredRecord[], file: WholeFile): void {
  assignRuns(group, stored);
  for (const record of isStandIn(group.job) ? [] : group.records.filter(hasDerivedId)) {
    const since = stored.find(({ runId }) => runId === record.runId)?.id;
    file.derivedRows.push({ job: group.job, periodId: idOf(group), record, since });
  }
}

async function findLeftBehind(rows: FileRow[], { periods, leftBehind }: WholeFile): Promise<void> {
  // Without a start time, two periods' runs can be alike in every field.
  const unasked = rows.filter((row) => row.report.startedAt && !leftBehind.has(contentKey(row)));
  // A row of a later batch has not yet got the number that follows its derived ID.
  const isInFile = (old: StrayRecord): unknown =>
    periods
      .get(old.periodId)
      ?.records.some((record) =>
        hasDerivedId(record) ? old.runId.startsWith(record.runId) : old.runId === record.runId,
      );
  const found = groupBy(
    (await recordsLike(unasked)).filter((old) => !isInFile(old)),
    contentKey,
  );
  for (const key of unasked.map(contentKey)) leftBehind.set(key, found.get(key) ?? []);
}

/** Jobs that start together get the same derived ID, so there only a name that is nearly the same can be a typing error. */
function straysOf(row: FileRow, { job }: PeriodRows, { leftBehind }: WholeFile): StrayRecord[] {
  const alike = leftBehind.get(contentKey(row)) ?? [];
  return isDerivedId(row.runId) ? alike.filter((old) => isRespelt({ from: old.job, to: job.name })) : alike;
}

async function compareBatch(batch: PeriodRows[], file: WholeFile, result: Comparison, now: Date): Promise<void> {
  const known = batch.filter(({ job }) => !isStandIn(job));
  const periods = await loadPeriods(new Set(known.map(({ job }) => job)), known.map(idOf));
  const stored = groupBy(await recordsInPeriods([...periods.keys()]), (record) => record.periodId);
  for (const group of batch) settleRunIds(group, stored.get(idOf(group)) ?? [], file);
  const unknown = new Set(await withoutKnownExports(batch.flatMap(({ records }) => records)));
  const compared = batch.map((group) => ({
    group,
    rows: fileRows(
      group.records.filter((record) => unknown.has(record)),
      stored.get(idOf(group)) ?? [],
      isStandIn(group.job) && !file.canCorrect,
    ),
  }));
  if (file.canCorrect)
    await findLeftBehind(
      compared.flatMap(({ rows }) => rows),
      file,
    );

  for (const { group, rows: all } of compared) {
    const period = periods.get(idOf(group)) ?? newPeriod(group.job, group.period, now, null);
    const rows = all.filter(({ runId, report }) => {
      const past = isPastRetention(period.runs.find((run) => run.runId === runId)?.fold, report, true);
      if (past) warn(result, [pastRetentionWarning(runId)]);
      return !past;
    });
    const strays = (row: FileRow): StrayRecord[] => straysOf(row, group, file);
    const evidence = { period, rows, stored: stored.get(idOf(group)) ?? [], strays };
    for (const { twin } of rows) if (twin?.importId) file.sharingRows.add(twin.importId);
    // An export is a copy of history, and corrects nothing.
    const corrects = file.canCorrect && !group.records[0]?.[ORIGIN]?.exported;
    for (const row of corrects ? findPutBack(evidence) : []) {
      row.record[ORIGIN] = { putBack: true };
      Object.assign(row, { twin: undefined, isNew: true });
    }
    const added = rows.filter(({ isNew }) => isNew).length;
    result.accepted += added;
    result.duplicates += group.records.length - added;
    if (added > 0) result.changed.push(group);
    if (added > 0) warn(result, periodWarnings(group));
    for (const { runId, report, twin } of rows) {
      warn(result, recordWarnings(period, runId, report));
      if (twin?.voidReason) warn(result, [say("staysVoid", { runId, job: group.job.name })]);
    }
    for (const correction of corrects ? findCorrections(evidence) : [])
      result.corrections.set(correction.recordId, correction);
    for (const row of rows) {
      const to = { to: group.job.name, hasDerivedId: isDerivedId(row.runId) };
      for (const { id, importId, job: from } of strays(row))
        if (from !== group.job.name) file.ofOtherJobs.set(id, { importId, from, ...to });
    }
  }
}

/** What storing the file would do. It only reads, so it holds up no writer. */
export async function compareWithStored(
  groups: PeriodRows[],
  name: string | undefined,
  now: Date,
  onProgress: (rows: number) => void,
): Promise<Comparison> {
  const result: Comparison = { accepted: 0, duplicates: 0, warnings: new Map(), changed: [], corrections: new Map() };
  const file: WholeFile = {
    periods: new Map(),
    canCorrect: await anyCorrectable(),
    sharingRows: new Set(),
    ofOtherJobs: new Map(),
    derivedRows: [],
    leftBehind: new Map(),
  };
  for await (const batch of inBatches(groups))
    for (const group of batch) if (!isStandIn(group.job)) file.periods.set(idOf(group), group);
  for (const batch of batchesOf(groups, weightOf, PERIODS_PER_SLICE)) {
    await pause();
    await compareBatch(batch, file, result, now);
    onProgress(result.accepted + result.duplicates);
  }
  const isSameSheet = await sameSheetAs(name, file.sharingRows);
  for (const [id, other] of file.ofOtherJobs) if (!isSameSheet(other)) result.corrections.delete(id);
  // A file that shares no row with an earlier one has only new runs, and leaves the earlier ones out as a matter of course.
  const moved = await findMovedStarts(file.sharingRows.size > 0 ? file.derivedRows : [], ({ importId }, job) =>
    isSameSheet({ importId, from: job.name, to: job.name }),
  );
  for (const correction of moved) result.corrections.set(correction.recordId, correction);
  return result;
}
