import { Grid, textsOf, type GridRow } from "@/lib/connectors/sheet/grid";
import { inBatches } from "@/lib/connectors/sheet/pauses";

/** The first column of a merged range that spans several rows. */
export interface Merge {
  column: number;
  top: number;
  bottom: number;
}

/** A cell that is merged downwards, such as a job's name beside its runs, belongs to each of its rows. */
export async function fillMerges(rows: GridRow[], merges: Merge[]): Promise<GridRow[]> {
  if (merges.length === 0) return rows;
  const waiting = merges.toSorted((a, b) => b.top - a.top);
  const open = new Map<number, { text: string; bottom: number }>();
  const grid = new Grid();
  for await (const batch of inBatches(rows)) {
    for (const row of batch) {
      const texts = textsOf(row);
      for (let merge = waiting.at(-1); merge && merge.top <= row.number; merge = waiting.at(-1)) {
        waiting.pop();
        const text = merge.top === row.number && texts[merge.column];
        if (text) open.set(merge.column, { text, bottom: merge.bottom });
      }
      for (const [column, { text, bottom }] of open) {
        if (row.number <= bottom) texts[column] = text;
        else open.delete(column);
      }
      grid.add(row.number, texts);
    }
  }
  return grid.rows;
}
