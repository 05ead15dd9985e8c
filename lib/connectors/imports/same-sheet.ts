import { jobKey } from "@/lib/base/fields";
import { read } from "@/lib/platform/database/database";

/** A record that has a row's run ID and content under another job. */
export interface OtherJobs {
  importId: string | null;
  from: string;
  to: string;
}

const MOST_LETTERS_CHANGED = 3;

function sharedStart(a: string[], b: string[]): number {
  const at = a.findIndex((letter, index) => letter !== b[index]);
  return at < 0 ? a.length : at;
}

/** Something was added or taken out in one place, or a few letters there were changed. */
function isRespelt({ from, to }: OtherJobs): boolean {
  const [a, b] = [[...jobKey(from)], [...jobKey(to)]];
  const kept = sharedStart(a, b) + sharedStart(a.toReversed(), b.toReversed());
  const longer = Math.max(a.length, b.length);
  return kept >= Math.min(a.length, b.length) || longer - kept <= Math.min(MOST_LETTERS_CHANGED, longer / 2);
}

/**
 * Two jobs that keep a sheet each can have rows that are alike in every field. So a job's name counts as corrected only in
 * the same sheet: one that shares a row with the earlier import, or its file's name. With no file name, the jobs' names decide.
 */
export async function sameSheetAs(
  name: string | undefined,
  sharingRows: Set<string>,
): Promise<(other: OtherJobs) => boolean> {
  const imports = await read().import.findMany({ select: { id: true, name: true } });
  const names = new Map<string | null, string | null>(imports.map((each) => [each.id, each.name]));
  return (other) => {
    const earlier = names.get(other.importId);
    return sharingRows.has(other.importId ?? "") || (name && earlier ? name === earlier : isRespelt(other));
  };
}
