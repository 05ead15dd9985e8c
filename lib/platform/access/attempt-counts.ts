import { digest } from "@/lib/base/digest";
import { Problem } from "@/lib/base/errors";
import { accessError } from "@/lib/i18n/en/access-errors";
import { driver, read, write } from "@/lib/platform/database/database";

const WINDOW_MS = 15 * 60_000;

export interface Limit {
  id: string;
  most: number;
}

/** Hashed, because people type their password into the wrong field. */
export function limitOf(most: number, ...counted: string[]): Limit {
  return { id: digest(JSON.stringify(counted)), most };
}

async function refuseIfSpent(limits: Limit[], now: Date): Promise<void> {
  const spent = await read().attemptCount.findFirst({
    where: { until: { gt: now }, OR: limits.map(({ id, most }) => ({ id, count: { gte: most } })) },
    orderBy: { until: "desc" },
  });
  if (!spent) return;
  const seconds = Math.ceil((spent.until.getTime() - now.getTime()) / 1000);
  throw new Problem("too_many", accessError("tooManyAttempts", { minutes: Math.ceil(seconds / 60) }), [], seconds);
}

/** An attempt counts before it is judged, or a thousand sent at once would all be tried. A refused one does not count. */
export async function countAttempt(limits: Limit[], now: Date): Promise<void> {
  // Asked outside first, so that a flood does not hold up other writers.
  await refuseIfSpent(limits, now);
  await write(async (tx) => {
    await driver().lockName(tx, "attempts");
    await tx.attemptCount.deleteMany({ where: { until: { lte: now } } });
    await refuseIfSpent(limits, now);
    const until = new Date(now.getTime() + WINDOW_MS);
    for (const { id } of limits)
      await tx.attemptCount.upsert({
        where: { id },
        create: { id, count: 1, until },
        update: { count: { increment: 1 } },
      });
  });
}

/** Takes back one attempt that turned out to be good. */
export function forgiveAttempt(limits: Limit[]): Promise<void> {
  return write(async (tx) => {
    await driver().lockName(tx, "attempts");
    await tx.attemptCount.updateMany({
      where: { id: { in: limits.map(({ id }) => id) }, count: { gt: 0 } },
      data: { count: { decrement: 1 } },
    });
  });
}
