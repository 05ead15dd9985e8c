import { summaryOf } from "@/lib/core/periods/stored-summary";
import { batchesAtWork } from "@/lib/core/periods/load-periods";
import { verdictOf } from "@/lib/core/periods/period";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { batchesOf, isUnderWay, mainBatch } from "@/lib/protocol/batches";
import type { WallItems, WallProgress } from "@/lib/protocol/wall";

const COLUMNS = { id: true, state: true, reason: true, summary: true } as const;

function wallItems(row: Pick<PeriodRecord, keyof typeof COLUMNS>): WallItems | undefined {
  const batch = mainBatch(batchesOf(summaryOf(row)));
  return batch && Object.assign(batch, { stage: undefined, underWay: isUnderWay(verdictOf(row)) });
}

/** By the period's ID. */
export async function itemsOfStops(ids: string[]): Promise<Map<string, WallItems | undefined>> {
  const rows = ids.length > 0 ? await read().period.findMany({ where: { id: { in: ids } }, select: COLUMNS }) : [];
  return new Map(rows.map((row) => [row.id, wallItems(row)]));
}

/** By the job's name. */
export async function readProgress(): Promise<Map<string, WallProgress>> {
  const progress = new Map<string, WallProgress>();
  for (const [job, row] of await batchesAtWork()) {
    const items = wallItems(row);
    if (items) progress.set(job, { period: row.name, items });
  }
  return progress;
}
