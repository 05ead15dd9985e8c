import { randomUUID } from "node:crypto";
import { log } from "@/lib/base/log";
import { write } from "@/lib/platform/database/database";

const POLL_EVERY_MS = 30_000;
/** Short, and renewed while a reading lasts, so that a crash holds the source up only briefly. */
const LEASE_MS = 15_000;

const after = (ms: number, now = new Date()): Date => new Date(now.getTime() + ms);

export async function readAgainBy(id: string, dueAt: Date): Promise<void> {
  await write((tx) => tx.n8nPoll.updateMany({ where: { id, dueAt: { gt: dueAt } }, data: { dueAt } }));
}

/** Does `work` if the source is due and no server is reading it, and says whether it did. */
export async function underLease(id: string, now: Date, work: () => Promise<void>): Promise<boolean> {
  const leaseId = randomUUID();
  const { count } = await write((tx) =>
    tx.n8nPoll.updateMany({
      where: { id, dueAt: { lte: now }, busyUntil: { lte: now } },
      data: { leaseId, dueAt: after(POLL_EVERY_MS, now), busyUntil: after(LEASE_MS, now) },
    }),
  );
  if (count === 0) return false;
  const hold = (data: { busyUntil: Date; leaseId?: null }): Promise<unknown> =>
    write((tx) => tx.n8nPoll.updateMany({ where: { id, leaseId }, data }));
  const renewal = setInterval(() => {
    hold({ busyUntil: after(LEASE_MS) }).catch((error: unknown) => log.error(error, "An n8n lease was not renewed."));
  }, LEASE_MS / 3);
  try {
    await work();
    return true;
  } finally {
    clearInterval(renewal);
    await hold({ busyUntil: now, leaseId: null });
  }
}
