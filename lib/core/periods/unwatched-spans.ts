import { read } from "@/lib/platform/database/database";
import type { UnwatchedSpan } from "@/lib/protocol/watcher";

/** The times when no server was watching that overlap `from` to `to`: whole, and oldest first. */
export async function unwatchedSpans(from: Date, to: Date): Promise<UnwatchedSpan[]> {
  const rows = await read().unwatchedSpan.findMany({
    where: { endedAt: { gte: from }, beganAt: { lte: to } },
    orderBy: { endedAt: "asc" },
  });
  return rows.map(({ beganAt, endedAt }) => ({ from: beganAt.toISOString(), to: endedAt.toISOString() }));
}
