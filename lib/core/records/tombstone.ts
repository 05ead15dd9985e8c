import { serverNotes } from "@/lib/i18n/en/server-notes";
import type { RunFold } from "@/lib/rules/decision/fold";
import type { Report } from "@/lib/rules/decision/report";

// A run's fold outlives its records, as its tombstone. Verdicts and leases read only folds, so neither can change.

/** What the job wrote in its own words goes. A mark stays for a reason, because a row with one is a failed run. */
export function withoutFreeText(fold: RunFold, mark: string): RunFold {
  const details = { ...fold.details };
  delete details.notes;
  delete details.noteStatements;
  delete details.reasonStatement;
  delete details.nextOwner;
  delete details.resumeWhen;
  if (details.reason) details.reason = { ...details.reason, value: mark };
  const { refusal } = fold;
  if (!refusal?.value.reason) return { ...fold, details };
  return { ...fold, details, refusal: { ...refusal, value: { ...refusal.value, reason: mark } } };
}

export function tombstoneOf(fold: RunFold, lastArrival: number, now: Date): RunFold {
  const until = Math.max(lastArrival, fold.seen?.last ?? 0, fold.removed?.until ?? 0);
  return { ...withoutFreeText(fold, serverNotes.removed), removed: { at: now.getTime(), until } };
}

/** Whether this may be one of the removed records, sent again. It could reopen a closed period, or undo a void. */
export function isPastRetention(fold: RunFold | undefined, { lastSeenAt }: Report, imported: boolean): boolean {
  if (!fold?.removed) return false;
  return lastSeenAt ? Date.parse(lastSeenAt) <= fold.removed.until : imported;
}
