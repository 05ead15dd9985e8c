import { read } from "@/lib/db/database";
import type { HandoffStatus, HandoffView } from "./views";

/** Oldest first. */
export async function handoffsOf(periodId: string): Promise<HandoffView[]> {
  const rows = await read().handoff.findMany({ where: { periodId }, orderBy: { id: "asc" } });
  return rows.map((row) => ({
    id: row.id,
    status: row.status as HandoffStatus,
    from: { id: row.fromId, name: row.fromName },
    to: { id: row.toId, name: row.toName },
    condition: row.condition,
    createdAt: row.createdAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
  }));
}
