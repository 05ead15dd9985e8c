// Most runs have a few short records that nobody corrects. Those are packed into the run's own row, and its fold is made
// from them when it is read. Any other run has a Record row for each record, and packs its fold instead.
import { v7 as uuid } from "uuid";
import type { Record as RecordRow, Run, Tx } from "@/lib/platform/database/driver";
import { pack, unpack } from "@/lib/platform/database/packing";
import { findMatching, findRows, insertRows, saveRows } from "@/lib/platform/database/sql";
import { EMPTY_FOLD, foldRecords, type RunFold } from "@/lib/rules/decision/fold";
import type { Report } from "@/lib/rules/decision/report";
import { recordHash } from "./record-hash";

export type PackedRecord = [receivedAt: number, senderId: string, report: Report];

export interface StoredRun extends Omit<Run, "packed"> {
  /** Call `unpackRecords` before making it anything but the fold of all the run's records. */
  fold: RunFold;
  /** Oldest first. Null where they are in rows. */
  records: PackedRecord[] | null;
  unsavedRows: RecordRow[];
}

/** Each record packs all the earlier ones again, so these bound what it costs. */
const MOST_PACKED = { records: 64, characters: 32_000 };

/** A run's ID is a UUID without so many last digits, and a packed record's ID supplies them. So those need no index. */
const OWN_DIGITS = 6;

export function runRowIdOf(packedRecordId: string): string {
  return packedRecordId.slice(0, -OWN_DIGITS);
}

/** With the arrival in it, a record that takes another's place after a restore does not take its ID. */
function packedRecordId(runRowId: string, sequence: number, receivedAt: number): string {
  return runRowId + (sequence * 0x10000 + (receivedAt % 0x10000)).toString(16).padStart(OWN_DIGITS, "0");
}

export function newRun({
  periodId,
  jobId,
  runId,
  inferred,
}: Omit<Run, "id" | "recordCount" | `packed${string}`>): StoredRun {
  const id = runRowIdOf(uuid());
  return {
    id,
    periodId,
    jobId,
    runId,
    inferred,
    recordCount: 0,
    packedAt: null,
    fold: EMPTY_FOLD,
    records: [],
    unsavedRows: [],
  };
}

/** The rows that a run's packed records stand for. */
export function rowsOfPacked(runRowId: string, records: PackedRecord[]): RecordRow[] {
  return records.map(([receivedAt, senderId, sent], at) => {
    const report = JSON.stringify(sent);
    return {
      id: packedRecordId(runRowId, at + 1, receivedAt),
      runRowId,
      sequence: at + 1,
      hash: recordHash(report),
      receivedAt: new Date(receivedAt),
      senderId,
      importId: null,
      report,
      voidedAt: null,
      voidedBy: null,
      voidReason: null,
    };
  });
}

/** Gives each record a row from now on, under the ID that it had. They are stored with the run. */
export function unpackRecords(run: StoredRun): void {
  run.unsavedRows.push(...rowsOfPacked(run.id, run.records ?? []));
  Object.assign(run, { records: null, packedAt: null });
}

export function hasRoomToPack(run: StoredRun): run is StoredRun & { records: PackedRecord[] } {
  return run.records !== null && run.records.length < MOST_PACKED.records;
}

function fromRow({ id, periodId, jobId, runId, inferred, recordCount, packedAt, packed }: Run): StoredRun {
  const content: unknown = JSON.parse(unpack(packed));
  const records = packedAt && (content as PackedRecord[]);
  const fold = records
    ? foldRecords(records.map(([receivedAt, , report], at) => ({ report, receivedAt, sequence: at + 1 })))
    : (content as RunFold);
  return { id, periodId, jobId, runId, inferred, recordCount, packedAt, fold, records, unsavedRows: [] };
}

function toRow(run: StoredRun): Run {
  const json = JSON.stringify(run.records ?? run.fold);
  if (run.records && json.length > MOST_PACKED.characters) {
    unpackRecords(run);
    return toRow(run);
  }
  const { id, periodId, jobId, runId, inferred, recordCount, packedAt } = run;
  return { id, periodId, jobId, runId, inferred, recordCount, packedAt, packed: pack(json) };
}

/** The runs with these IDs, or of these periods, in no order. */
export async function loadRuns(by: "id" | "periodId", ids: string[]): Promise<StoredRun[]> {
  return (await findRows("Run", by, ids)).map(fromRow);
}

/** The period's runs that have these IDs, in no order. */
export async function loadNamedRuns(periodId: string, runIds: string[]): Promise<StoredRun[]> {
  const wanted = [...new Set(runIds)].map((runId) => ({ periodId, runId }));
  const columns = ["id", "periodId", "jobId", "runId", "inferred", "recordCount", "packedAt", "packed"] as const;
  return (await findMatching("Run", wanted, columns)).map(fromRow);
}

export async function saveRuns(tx: Tx, runs: StoredRun[]): Promise<void> {
  await saveRows(tx, "Run", runs.map(toRow));
  await insertRows(
    tx,
    "Record",
    runs.flatMap(({ unsavedRows }) => unsavedRows.splice(0)),
  );
}

/** For a change to a stored run's records, which needs their rows. Its job must be locked. */
export async function unpackRun(tx: Tx, run: StoredRun): Promise<void> {
  if (!run.records) return;
  unpackRecords(run);
  await saveRuns(tx, [run]);
}
