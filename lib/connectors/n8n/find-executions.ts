import { type Access, listExecutions, readHeader } from "./api";
import type { Header } from "./replies";

export interface Cursor {
  highest: number;
  /** The reading before's `highest`. Each ID is looked for twice: one can be given out before its row is there. */
  settled: number;
  /** Set while a workflow is out of sight: the lists are read back to here. */
  held?: number;
}

/** How many IDs in a row past the highest must be missing before the search ends. */
const LOOK_AHEAD = 5;
const MOST_GAPS = 1000;
const MOST_GAPS_AT_FIRST = 100;

/**
 * The executions since the cursor, and some before it, by ID; with no cursor, the latest page.
 * One that waits or is queued is in none of n8n's lists, so each ID that they skip is asked for by itself.
 */
export async function findExecutions(access: Access, cursor: Cursor | null): Promise<Map<number, Header>> {
  const listed = await listExecutions(access, cursor?.held ?? cursor?.settled ?? Infinity);
  const found = new Map(listed.map((header) => [header.id, header]));
  const lookFor = async (id: number): Promise<boolean> => {
    const header = await readHeader(access, id);
    if (header) found.set(id, header);
    return header !== null;
  };

  const top = listed.reduce((most, { id }) => Math.max(most, id), cursor?.highest ?? 0);
  let gaps = cursor ? MOST_GAPS : MOST_GAPS_AT_FIRST;
  for (let id = top; id > (cursor?.settled ?? 0) && gaps > 0; id--) {
    if (found.has(id)) continue;
    gaps -= 1;
    await lookFor(id);
  }
  for (let id = top + 1, last = top; id <= last + LOOK_AHEAD && id <= top + MOST_GAPS; id++) {
    if (await lookFor(id)) last = id;
  }
  return found;
}

export function nextCursor(before: Cursor | null, ids: Iterable<number>): Cursor {
  const highest = [...ids].reduce((most, id) => Math.max(most, id), before?.highest ?? 0);
  return { highest, settled: before?.highest ?? highest };
}
