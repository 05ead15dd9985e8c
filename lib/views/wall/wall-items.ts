import { quietRank, type Summary } from "@/lib/core/periods/cache-columns";
import { read } from "@/lib/platform/database/database";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import { batchesOf, isUnderWay, mainBatch } from "@/lib/protocol/batches";
import type { Wall, WallItems } from "@/lib/protocol/wall";
import type { Verdict } from "@/lib/rules/decision/types";

const COLUMNS = { id: true, state: true, reason: true, summary: true } as const;
/** More tiles than this are too small for a bar. */
const MOST_IN_PROGRESS = 120;

function wallItems(row: Pick<PeriodRecord, keyof typeof COLUMNS>): WallItems | undefined {
  const batch = mainBatch(batchesOf(JSON.parse(row.summary) as Summary));
  return batch && Object.assign(batch, { stage: undefined, underWay: isUnderWay(row as Verdict) });
}

/** By the period's ID. */
export async function itemsOfStops(ids: string[]): Promise<Map<string, WallItems | undefined>> {
  const rows = ids.length > 0 ? await read().period.findMany({ where: { id: { in: ids } }, select: COLUMNS }) : [];
  return new Map(rows.map((row) => [row.id, wallItems(row)]));
}

export async function readProgress(): Promise<Wall["progress"]> {
  const rows = await read().period.findMany({
    // The text only narrows the search.
    where: { rank: { in: [quietRank("resuming"), quietRank("running")] }, summary: { contains: '"items":' } },
    select: { ...COLUMNS, job: { select: { name: true } } },
    orderBy: [{ rank: "asc" }, { since: "asc" }],
    take: MOST_IN_PROGRESS,
  });
  return rows.flatMap((row): Wall["progress"] => {
    const items = wallItems(row);
    return items ? [[row.job.name, items]] : [];
  });
}
