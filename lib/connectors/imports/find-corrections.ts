import { groupBy } from "@/lib/base/collections";
import { jobKey } from "@/lib/base/fields";
import { nameIn, rulesOf, type Period } from "@/lib/core/periods/period";
import { read } from "@/lib/platform/database/database";
import type { Correction, FieldChange } from "@/lib/protocol/imports";
import type { Report } from "@/lib/rules/decision/report";
import { changesBetween, corrects, isLaterState, tellsOfStop } from "./replaces";
import { contentKey, type FileRow, type StoredRecord, type StrayRecord } from "./stored-records";

interface Evidence {
  period: Period;
  rows: FileRow[];
  stored: StoredRecord[];
  /** Records elsewhere that have a row's run ID and content, and whose run the file no longer has there. */
  strays: (row: FileRow) => StrayRecord[];
}

export const periodOf = ({ periodId }: StoredRecord): string => nameIn(periodId);

/**
 * The imported records that the file no longer has, and that one of its rows corrects. A row that is stored already
 * still does, so an offer that was passed over comes again.
 */
export function findCorrections({ period, rows, stored, strays }: Evidence): Correction[] {
  const found: Correction[] = [];
  const offer = (old: StoredRecord, changes: FieldChange[], job = period.job.name): void =>
    void found.push({ recordId: old.id, job, period: periodOf(old), runId: old.runId, changes });
  const inFile = new Set(rows.map(contentKey));
  const live = rows.filter(({ twin }) => !twin?.voidReason);
  const byRun = groupBy(live, ({ runId }) => runId);

  for (const old of stored) {
    if (!old.report || inFile.has(contentKey(old))) continue;
    const earlier = JSON.parse(old.report) as Report;
    const ofRun = byRun.get(old.runId);
    const newer = ofRun?.filter(({ twin }) => !twin || twin.sequence > old.sequence) ?? [];
    // One row that it fits with is enough to let it stand.
    if (newer[0] && newer.every(({ report }) => corrects(rulesOf(period).stages, report, earlier)))
      offer(old, changesBetween(earlier, newer[0].report));
    const renamed = !ofRun && live.find((row) => row.report.startedAt && row.hash === old.hash && cameAfter(row, old));
    if (renamed) offer(old, [{ field: "runId", from: old.runId, to: renamed.runId }]);
  }
  for (const row of live) {
    for (const old of strays(row).filter((each) => cameAfter(row, each))) {
      const moves = [
        { field: "job", from: old.job, to: period.job.name },
        { field: "period", from: periodOf(old), to: period.row.name },
      ];
      offer(
        old,
        moves.filter(({ from, to }) => from !== to),
        old.job,
      );
    }
  }
  return found;
}

/**
 * The stops that are back in the file, which no longer has what had replaced them. A success that was voided is not among
 * them: an old copy of the sheet looks just the same, so only a person lets that count again.
 */
export function findPutBack({ period, rows, stored, strays }: Evidence): FileRow[] {
  const inFile = new Set(rows.map(contentKey));
  const leftOut = stored.filter((old) => old.report && !inFile.has(contentKey(old)));
  return rows.filter((row) => {
    const { twin, report, runId, hash } = row;
    if (!twin?.importId || !tellsOfStop(report)) return false;
    const tookItsPlace = (old: StoredRecord): boolean => {
      const sameRun = old.periodId === twin.periodId && old.runId === runId;
      if (!sameRun) return !!twin.voidReason && !!report.startedAt && old.hash === hash;
      const later = JSON.parse(old.report ?? "") as Report;
      return (!!twin.voidReason || !isLaterState(later, report)) && corrects(rulesOf(period).stages, report, later);
    };
    return [...leftOut, ...strays(row)].some((old) => old.id > twin.id && tookItsPlace(old));
  });
}

/** IDs grow with time. */
function cameAfter({ twin }: FileRow, old: StoredRecord): boolean {
  return !twin || twin.id > old.id;
}

/** A record that has a row's run ID and content under another job. */
export interface OtherJobs {
  importId: string | null;
  from: string;
  to: string;
  hasDerivedId?: boolean;
}

const MOST_LETTERS_CHANGED = 3;

function sharedStart(a: string[], b: string[]): number {
  const at = a.findIndex((letter, index) => letter !== b[index]);
  return at < 0 ? a.length : at;
}

/** Something was added or taken out in one place, or a few letters there were changed. */
export function isRespelt({ from, to }: Pick<OtherJobs, "from" | "to">): boolean {
  const [a, b] = [[...jobKey(from)], [...jobKey(to)]];
  const kept = sharedStart(a, b) + sharedStart(a.toReversed(), b.toReversed());
  const longer = Math.max(a.length, b.length);
  return kept >= Math.min(a.length, b.length) || longer - kept <= Math.min(MOST_LETTERS_CHANGED, longer / 2);
}

/**
 * Two jobs that keep a sheet each can have rows that are alike in every field. So a job's name counts as corrected only in
 * the same sheet: one that shares a row with the earlier import, or its file's name. With no file name, the jobs' names decide.
 * Rows with no run ID are alike far more often, so for them the file's name alone is not enough.
 */
export async function sameSheetAs(
  name: string | undefined,
  sharingRows: Set<string>,
): Promise<(other: OtherJobs) => boolean> {
  const imports = await read().import.findMany({ select: { id: true, name: true } });
  const names = new Map<string | null, string | null>(imports.map((each) => [each.id, each.name]));
  return (other) => {
    if (other.hasDerivedId && sharingRows.size === 0) return false;
    const earlier = names.get(other.importId);
    return sharingRows.has(other.importId ?? "") || (name && earlier ? name === earlier : isRespelt(other));
  };
}
