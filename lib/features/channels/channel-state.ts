import type { Tx } from "@/lib/platform/database/driver";
import { insertMissingRows } from "@/lib/platform/database/sql";

export function ensureState(tx: Tx, channelId: string): Promise<void> {
  return insertMissingRows(tx, "ChannelState", [{ id: channelId, busyUntil: new Date(0), failures: 0 }]);
}

/** Ends every back-off, for when a channel's settings have been fixed. A send that is under way keeps its lease. */
export async function retryNow(tx: Tx, channelId: string, now: Date): Promise<void> {
  await tx.channelState.updateMany({ where: { id: channelId, leaseId: null }, data: { busyUntil: now } });
  await tx.delivery.updateMany({ where: { channelId, status: "waiting", dueAt: { gt: now } }, data: { dueAt: now } });
}
